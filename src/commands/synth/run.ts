import { hasErrors } from '../../../core/finding';
import { count } from '../../../core/text';
import { inDist } from '../../generate/files';
import { foreignFileFindings } from '../../generate/foreign';
import { blockedPathFindings, compareWithDist, staleFindings } from '../../generate/staleness';
import { judge, synthesize } from '../../generate/synthesize';
import { load } from '../../load/config/repository';
import { WorkingTree } from '../../load/tree/working-tree';
import type { Report } from '../report';
import { writeDist } from './write-dist';

export interface SynthOptions {
  /** Only say whether `dist/` is current. */
  readonly check?: boolean;
  readonly cluster?: readonly string[];
}

export interface SynthResult extends Report {
  readonly files: ReadonlyMap<string, string>;
}

/** Generates and validates the files, and writes them to `dist/` only if there are no errors. */
export async function runSynth(
  root: string,
  { check = false, cluster }: SynthOptions = {},
): Promise<SynthResult> {
  const synthesis = synthesize(await load(new WorkingTree(root)), { only: cluster });
  const { files, clusters } = synthesis;
  const untouched = { files, summary: 'dist/ is untouched.', data: { clusters, written: [], removed: [] } };
  const verdict = judge(synthesis);
  if (hasErrors(verdict.findings)) return { ...verdict, ...untouched };

  const changes = compareWithDist(root, synthesis);
  const errors = check ? staleFindings(changes) : blockedPathFindings(changes);
  if (errors.length > 0) {
    const summary = check ? 'dist/ is out of date.' : untouched.summary;
    return { ...verdict, ...untouched, findings: [...verdict.findings, ...errors], summary };
  }
  if (!check) writeDist(root, files, changes);
  const written = [...changes.added, ...changes.changed].sort().map(inDist);
  const removed = changes.removed.toSorted().map(inDist);
  const outcome =
    written.length + removed.length > 0
      ? `${written.length} written, ${removed.length} removed`
      : 'dist/ is current';
  const summary = `${count(clusters.length, 'cluster')}, ${count(files.size, 'file')}: ${outcome}.`;
  const findings = [...verdict.findings, ...foreignFileFindings(root, changes, files, 'warning')];
  return { ...verdict, findings, files, summary, data: { clusters, written, removed } };
}
