import { type Finding } from '../../core/finding';
import { sha256 } from '../load/helm/cache';
import { askGit, listGit } from '../load/tree/git';
import { toYaml } from '../../core/yaml-text';

/* What the history of the base means for a verdict. */

export interface History {
  /** The top of the checkout. */
  readonly top: string;
  readonly commit: string;
  /** Whether a commit with these files has changed what Argo CD syncs. */
  readonly isChange: (files: readonly string[]) => boolean;
}

/** Whether the commit that brought a waiver's digest also brought a change, which is then taken for the one waived. */
async function isSpent(digest: string, { top, commit, isChange }: History): Promise<boolean> {
  const search = ['-1', '--first-parent', '--min-parents=1', '--pickaxe-all', `-S${digest}`];
  return isChange(await listGit(top, ['log', ...search, '-z', '--format=', '--name-only', commit, '--']));
}

/**
 * A waiver counts until its change is merged. When the same risk comes again, as when a name is used a second time,
 * it gets another digest, and so takes another decision.
 */
export async function withFreshDigests(findings: readonly Finding[], history: History): Promise<Finding[]> {
  if (findings.every(({ change }) => change === undefined)) return [...findings];
  const search = [
    'grep',
    '-IhowE',
    '[0-9a-f]{12}',
    history.commit,
    '--',
    '*.yaml',
    '*.yml',
    '*.json',
    '*.ts',
    ':(exclude,glob)**/dist/**',
  ];
  const merged = new Set((await askGit(history.top, search))?.split('\n'));
  const isUsedUp = async (digest: string): Promise<boolean> => merged.has(digest) && isSpent(digest, history);
  const fresh: Finding[] = [];
  for (const finding of findings) {
    let { change, waiver } = finding;
    while (change && (await isUsedUp(change))) {
      const next = sha256(change).slice(0, 12);
      waiver = waiver && withDigest(waiver, next);
      change = next;
    }
    fresh.push({ ...finding, change, waiver });
  }
  return fresh;
}

/** A digest of digits alone has to be quoted. */
const withDigest = (waiver: string, change: string): string =>
  waiver.replace(/change: .*\n/, () => toYaml({ change }));
