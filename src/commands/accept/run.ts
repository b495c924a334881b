import { cached, canonical, unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Finding, YamlEdit } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import { nearest } from '../../../core/suggest';
import { count, listed } from '../../../core/text';
import { applyEdits } from '../../edit/files';
import type { Scope } from '../../review/scope';
import { RULES } from '../../rules';
import { BROAD_WAIVER, isUnwaivable, needsWaiver } from '../../rules/waivers';
import type { Report } from '../report';
import { settingsFileOf, unsharedClusterFiles } from './waiver-files';

type FindingName = Pick<Finding, 'rule' | 'target'>;

interface WrittenWaiver extends Pick<Finding, 'rule' | 'cluster' | 'target' | 'change'> {
  readonly action: 'added' | 'renewed';
  readonly file: string;
  readonly reason: string;
}

export interface AcceptReport extends Report {
  readonly data: { readonly accepted: readonly WrittenWaiver[] };
}

const nameOf = ({ rule, target }: FindingName): string => `${rule} ${target}`;
const escapeGlob = (name: string): string => name.replace(/[\\*?[{]/g, '\\$&');

/** The findings that the user has selected. The list is empty if they are already waived. */
function findingsNamed(name: FindingName, { findings, waived }: Report): Finding[] {
  const broad = waived.filter(({ outdatedWaiver }) => outdatedWaiver?.target === name.target);
  if (name.rule === BROAD_WAIVER) return broad;
  const errors = findings.filter(needsWaiver);
  const isNamed = ({ rule, target }: Finding): boolean =>
    rule === name.rule && (target === name.target || matchesGlob(name.target, target));
  if (errors.some(isNamed) || waived.some(isNamed)) return errors.filter(isNamed);
  if (findings.some(isNamed)) throw new Failure(`${nameOf(name)} is not an error.`, 'It needs no waiver.');
  const names = unique(errors.map(nameOf));
  const match = nearest(nameOf(name), names);
  const hint = match ? `Did you mean ${match}?` : `Its errors are: ${listed(names) || 'none'}.`;
  throw new Failure(`This change has no error ${nameOf(name)}.`, hint);
}

/** A finding with the edit that writes its waiver. */
type AcceptedFinding = Finding & { readonly edit: YamlEdit; readonly reason: string };

function withWaiverEdits(findings: readonly Finding[], scope: Scope, newReason: string): AcceptedFinding[] {
  const clusterFiles = unsharedClusterFiles(scope);
  const settingsFile = settingsFileOf(scope);
  const newDigests = new Map<string, string | undefined>();
  return findings.map((finding) => {
    const { rule, cluster, target, change, outdatedWaiver: old } = finding;
    const reason = old?.reason ?? newReason;
    const clusterFile = clusterFiles.get(cluster);
    if (old?.file && !/\.[cm]?[jt]sx?$/.test(old.file)) {
      const { file, path } = old;
      // A waiver that is shared with clusters outside the review may still fit their change.
      const isShared = file === settingsFile ? old.cluster !== cluster : file !== clusterFile;
      const mayBeInUse = isShared && old.change !== undefined && scope.generated?.only !== undefined;
      // A waiver holds one digest. Each further change that it served gets a new waiver with the same reason.
      if (!mayBeInUse && cached(newDigests, canonical([file, path]), () => change) === change)
        return {
          ...finding,
          reason,
          edit: { file, path: [...path, 'change'], action: 'set', value: change },
        };
    } else if (old && !old.change) {
      throw new Failure(
        `The waiver in ${old.file} is not in YAML.`,
        'Remove it, and run `stowage diff` again.',
      );
    }
    const file = clusterFile ?? settingsFile;
    const forCluster = clusterFile || !cluster ? undefined : escapeGlob(cluster);
    const value = { rule, cluster: forCluster, target: escapeGlob(target), change, reason };
    return { ...finding, reason, edit: { file, path: ['allow'], action: 'append', value } };
  });
}

function waiverOf({ rule, cluster, target, change, reason, edit }: AcceptedFinding): WrittenWaiver {
  const action = edit.action === 'set' ? 'renewed' : 'added';
  return { action, file: edit.file, rule, cluster, target, change, reason };
}

/** Writes the waivers for the named error of a review, or for all its errors. */
export function runAccept(
  review: Report,
  scope: Scope,
  name: FindingName | undefined,
  reason = '',
): AcceptReport {
  const { findings, failures = [] } = review;
  const unwaivable = findings.filter(isUnwaivable);
  if (failures.length + unwaivable.length > 0) {
    const rules = listed(unique(unwaivable.map(({ rule }) => rule)));
    const summary = rules
      ? `Nothing is written, because ${rules} cannot be waived.`
      : 'Nothing is written, because the review could not be finished.';
    return { findings: unwaivable, waived: [], failures, summary, data: { accepted: [] } };
  }
  const selected = name ? findingsNamed(name, review) : findings.filter(needsWaiver);
  const withEdits = withWaiverEdits(selected, scope, reason);
  const accepted = unique(withEdits.map(waiverOf));
  const unexplained = listed(unique(accepted.filter((waiver) => !waiver.reason).map(nameOf)));
  if (unexplained)
    throw new Failure(`A new waiver needs a reason: ${unexplained}.`, 'Give it with --reason.');
  const edits = unique(withEdits.map(({ edit }) => edit));
  applyEdits(scope.cwd, edits);

  const left = findings.filter((finding) => finding.severity === 'error' && !selected.includes(finding));
  // An error of `synth` keeps dist/ from being written, and ends the review before anything is compared.
  const stoppedSynth = scope.generated && selected.some(({ rule }) => RULES.get(rule)?.stage === 'synth');
  const summary = [
    edits.length > 0 ? `Wrote ${count(edits.length, 'waiver')}.` : 'There is nothing to accept.',
    left.length > 0 && `${count(left.length, 'other error is', 'other errors are')} left.`,
    stoppedSynth && 'Run `stowage synth`, and then `stowage diff` again.',
  ];
  return { findings: [], waived: [], summary: summary.filter(Boolean).join(' '), data: { accepted } };
}
