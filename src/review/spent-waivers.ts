import { cached, canonical } from '../../core/data';
import type { Finding, Waiver } from '../../core/finding';
import { toYaml } from '../../core/yaml-text';
import { sha256 } from '../load/helm/cache';
import { grepCommit } from '../load/tree/commit-search';
import { listGit } from '../load/tree/git';
import {
  applyWaivers,
  indexWaivers,
  withOutdatedWaiver,
  type Coverage,
  type Verdict,
} from '../rules/waivers';
import type { Review } from './review';

/** Whether a commit with these files has changed what Argo CD syncs to a cluster. */
type IsChange = (files: readonly string[], cluster: string) => boolean;

type IsSpent = (digest: string, cluster: string) => Promise<boolean>;

const WAIVER_FILES = ['*.yaml', '*.yml', '*.json', '*.ts', ':(exclude,glob)**/dist/**'];

/**
 * A waiver is spent if the commit that added its digest to the base also made a change. That change is treated as the
 * waived change.
 */
async function spentDigests({ top, commit }: Review, isChange: IsChange): Promise<IsSpent> {
  const digests = await grepCommit(top, commit, ['-IhowE', '[0-9a-f]{12}'], WAIVER_FILES);
  const inBase = new Set(digests.split('\n'));
  const log = ['log', '-1', '--first-parent', '--min-parents=1', '-z', '--format=', '--name-only'];
  const known = new Map<string, Promise<string[]>>();
  const filesAddedWith = (digest: string): Promise<string[]> =>
    cached(known, digest, () => listGit(top, [...log, '--pickaxe-all', `-S${digest}`, commit, '--']));
  return async (digest, cluster) => inBase.has(digest) && isChange(await filesAddedWith(digest), cluster);
}

/** A risk can recur after its waiver is spent, for example if a name is reused. It then gets another digest and needs a new waiver. */
async function withUnspentDigest(finding: Finding, isSpent: IsSpent): Promise<Finding> {
  if (finding.change === undefined || !(await isSpent(finding.change, finding.cluster))) return finding;
  const change = sha256(finding.change).slice(0, 12);
  // toYaml quotes a digest that has only digits.
  const waiver = finding.waiver?.replace(/change: .*\n/, () => toYaml({ change }));
  return withUnspentDigest({ ...finding, change, waiver }, isSpent);
}

/** A waiver in a layer is read once for each cluster, so it is identified by its place. */
const identify = ({ subject, path }: Waiver): string => canonical([subject.locate([]), path]);

const OUTDATED =
  'Its waiver has another digest: either the change was altered after it was waived, or another release of Stowage made the digest. ' +
  'If the reason still holds, `stowage accept` renews the waiver.';

/** Applies the waivers to the findings of a change. A finding says so if it has a waiver whose digest does not fit. */
export async function applyWaiversToChange(
  findings: readonly Finding[],
  waivers: readonly Waiver[],
  coverage: Coverage,
  review: Review,
  isChange: IsChange,
): Promise<Verdict> {
  if (findings.every(({ change }) => change === undefined)) return applyWaivers(findings, waivers, coverage);
  const isSpent = await spentDigests(review, isChange);
  const current: Finding[] = [];
  for (const finding of findings) current.push(await withUnspentDigest(finding, isSpent));
  const verdict = applyWaivers(current, waivers, coverage);

  const waiversFor = indexWaivers(waivers);
  const fitting = (finding: Finding): Waiver[] =>
    waiversFor(finding).filter(({ change }) => change === finding.change);
  const inUse = new Set(verdict.waived.flatMap(fitting).map(identify));
  // Objects in different namespaces can share a target. Each gets a waiver of its own, as long as there are enough.
  const newDigests = new Map<Waiver, string | undefined>();
  const noted: Finding[] = [];
  for (const finding of verdict.findings) {
    const outdated: Waiver[] = [];
    for (const waiver of finding.change === undefined ? [] : waiversFor(finding))
      if (waiver.change && !inUse.has(identify(waiver)) && !(await isSpent(waiver.change, finding.cluster)))
        outdated.push(waiver);
    const free = outdated.find((waiver) => (newDigests.get(waiver) ?? finding.change) === finding.change);
    if (free) newDigests.set(free, finding.change);
    const waiver = free ?? outdated[0];
    const hint = `${finding.hint}\n${OUTDATED}`;
    noted.push(waiver ? withOutdatedWaiver({ ...finding, hint }, waiver) : finding);
  }
  return { ...verdict, findings: noted };
}
