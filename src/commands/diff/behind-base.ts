import { hasErrors } from '../../../core/finding';
import { tryGit } from '../../load/tree/git';
import type { Report } from '../report';

/** On a branch that is behind its base, everything that the base has gained looks removed. The summary says so. */
export async function withLagNoted<T extends Report>(report: T, cwd: string, base: string): Promise<T> {
  if (!hasErrors(report.findings)) return report;
  const { code } = await tryGit(cwd, ['merge-base', '--is-ancestor', '--', base, 'HEAD']);
  const note = `This branch is behind ${base}, so what that has gained looks removed here: merge it, or compare with the merge base.`;
  return code === 1 ? { ...report, summary: `${report.summary} ${note}` } : report;
}
