/* The answer to a reviewer's first question: what happens to data? */
import { IN_CLUSTER } from '../../../core/argocd/names';
import { compareText, groupBy, unique } from '../../../core/data';
import { hasErrors, type Finding } from '../../../core/finding';
import { listed } from '../../../core/text';
import type { DiffReport } from '../../commands/diff/run';
import { foldChanges } from '../../review/changes';
import type { DataChange, DataOutcome } from '../../review/data-changes';

export interface DataDigest {
  /** Such as `1 deleted, 2 new.`, or that nothing happens. It also says what could not be seen. */
  readonly summary: string;
  /** The worst come first. */
  readonly rows: readonly DataChange[];
}

const WORST_FIRST: readonly DataOutcome[] = [
  'deleted',
  'recreated',
  'stranded',
  'at risk',
  'kept',
  'grown',
  'new',
];

/** These rules find harm to data that the fate of an object does not show, as when a pod mounts another volume. */
const DATA_RULES = new Set([
  ...['backend-changed', 'backup-lost', 'backup-skips-volumes', 'claims-changed', 'cluster-removed'],
  ...['delete-hook', 'destination-changed', 'driver-removed', 'encryption-key-lost', 'erasure-enabled'],
  ...['layout-changed', 'leftover-deleted', 'mount-changed', 'protection-lifted', 'provisioner-changed'],
  ...['protection-ignored', 'retention-cut', 'version-step', 'volume-released'],
]);
/** These also warn of objects without data, so only their errors count. */
const REMOVAL_RULES = new Set(['object-removed', 'object-destroyed']);
const UNSEEN_RULES = new Set(['not-judged', 'render-failed']);

const isAboutData = ({ rule, severity }: Finding): boolean =>
  (DATA_RULES.has(rule) && severity !== 'info') || (REMOVAL_RULES.has(rule) && severity === 'error');

/** A row for each object that a finding is about, unless a row already tells of harm to it. */
function rowsOfFindings(findings: readonly Finding[], rows: readonly DataChange[]): DataChange[] {
  const told = new Set(
    rows
      .filter(({ outcome }) => outcome !== 'new' && outcome !== 'grown')
      .flatMap(({ target, clusters }) => clusters.map((cluster) => `${cluster} ${target}`)),
  );
  const keyOf = ({ cluster, target }: Finding): string => `${cluster || IN_CLUSTER.name} ${target}`;
  const untold = findings.filter((finding) => isAboutData(finding) && !told.has(keyOf(finding)));
  return foldChanges(
    [...groupBy(untold, keyOf).values()].map((group): DataChange => {
      const [{ target, cluster }] = group;
      const rules = unique(group.map(({ rule }) => rule)).join(' and ');
      return { outcome: 'at risk', target, detail: `See ${rules}.`, clusters: [cluster || IN_CLUSTER.name] };
    }),
  );
}

function summaryOf(report: DiffReport, findings: readonly Finding[], rows: readonly DataChange[]): string {
  const unseen = unique(findings.filter(({ rule }) => UNSEEN_RULES.has(rule)).map(({ target }) => target));
  const outcomes = [...groupBy(rows, ({ outcome }) => outcome)].map(
    ([outcome, { length }]) => `${length} ${outcome}`,
  );
  const tally = outcomes.length > 0 ? `${outcomes.join(', ')}. ` : '';
  if (report.dataChanges === undefined || report.failures?.length)
    return `${tally}What happens to ${tally && 'other '}data is not known, as the review is not complete.`;
  if (unseen.length > 0)
    return `${tally}What happens to data is not known for ${listed(unseen, 3)}, which could not be judged.`;
  if (report.skipped?.length)
    return `${tally || 'No change to data was found. '}What is listed as not checked may hide ${tally ? 'more' : 'one'}.`;
  if (tally) return tally.trimEnd();
  // Any error may have a bearing on data, so with one the sentence claims no more than was looked up.
  return hasErrors(findings) ? 'No object that holds data comes, goes or grows.' : 'Nothing happens to data.';
}

export function dataDigest(report: DiffReport): DataDigest {
  // A waiver accepts a loss, and does not prevent it.
  const findings = [...report.findings, ...report.waived];
  const { dataChanges = [] } = report;
  const rows = [...dataChanges, ...rowsOfFindings(findings, dataChanges)].sort(
    (a, b) =>
      WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome) ||
      compareText(a.namespace ?? '', b.namespace ?? '') ||
      compareText(a.target, b.target),
  );
  return { summary: summaryOf(report, findings, rows), rows };
}
