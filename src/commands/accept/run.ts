import { cached, canonical, unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Finding, Waiver, YamlEdit } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import { nearest } from '../../../core/suggest';
import { count, listed } from '../../../core/text';
import { applyEdits } from '../../edit/files';
import { SETTINGS_FILE } from '../../load/config/settings';
import { RULES } from '../../rules';
import { BROAD_WAIVER, isUnwaivable, needsWaiver } from '../../rules/waivers';
import type { Report } from '../report';
import { settingsFile, unsharedClusterFiles, waiverFinder } from './waiver-files';

export interface AcceptOptions {
  /** The folder where the file names of the review start. */
  readonly root: string;
  readonly paths: readonly string[];
  /** Without it, all errors are accepted. */
  readonly only?: { readonly rule: string; readonly target: string };
  readonly reason?: string;
  /** Whether the review has left clusters out, which may still need a waiver that they share. */
  readonly isPartial: boolean;
}

export interface WrittenWaiver extends Omit<Waiver, 'subject'> {
  readonly action: 'added' | 'renewed';
  readonly file: string;
}

export interface AcceptReport extends Report {
  readonly data: { readonly accepted: readonly WrittenWaiver[] };
}

const nameOf = ({ rule, target }: Pick<Finding, 'rule' | 'target'>): string => `${rule} ${target}`;

function select({ findings, waived }: Report, only: AcceptOptions['only']): readonly Finding[] {
  const errors = findings.filter(needsWaiver);
  if (!only) return errors;
  if (only.rule === BROAD_WAIVER)
    return waived.filter(({ outdatedWaiver }) => outdatedWaiver?.target === only.target);
  const isNamed = ({ rule, target }: Finding): boolean =>
    rule === only.rule && (target === only.target || matchesGlob(only.target, target));
  if (errors.some(isNamed) || waived.some(isNamed)) return errors.filter(isNamed);
  if (findings.some(isNamed))
    throw new Failure(`${nameOf(only)} is not an error.`, 'It blocks nothing, and needs no waiver.');
  const names = unique(errors.map(nameOf));
  const match = nearest(nameOf(only), names);
  const others = names.length > 0 ? `Its errors are: ${listed(names)}.` : 'It has no errors.';
  throw new Failure(`This change has no error ${nameOf(only)}.`, match ? `Did you mean ${match}?` : others);
}

/** The waivers for these findings, each with the edit that writes it. */
function planWaivers(findings: readonly Finding[], options: AcceptOptions): [WrittenWaiver, YamlEdit][] {
  const { root, paths, isPartial } = options;
  const clusterFiles = paths.length > 0 ? new Map<string, string>() : unsharedClusterFiles(root);
  const findWaiver = waiverFinder(root);
  const newDigests = new Map<string, string | undefined>();
  return findings.map(({ rule, cluster, target, change, outdatedWaiver: outdated }) => {
    const clusterFile = clusterFiles.get(cluster);
    const path = outdated && findWaiver(outdated);
    const reason = outdated?.reason ?? options.reason ?? '';
    if (outdated && !outdated.change && !path)
      throw new Failure(
        `The waiver in ${outdated.file} is not YAML.`,
        `Add change: '${change}' to it by hand.`,
      );
    if (outdated?.file && path) {
      const { file } = outdated;
      const place = canonical([file, path]);
      const isForOneCluster =
        file === clusterFile || (file === SETTINGS_FILE && outdated.cluster === cluster);
      const mayServeOthers = isPartial && outdated.change && !isForOneCluster;
      // A waiver holds one digest. Each further change that it served gets a new waiver with the same reason.
      if (!mayServeOthers && cached(newDigests, place, () => change) === change)
        return [
          { action: 'renewed', file, rule, cluster, target, change, reason },
          { file, path: [...path, 'change'], action: 'set', value: change },
        ];
    }
    const file = clusterFile ?? settingsFile(root, paths);
    const literal = (name: string): string => name.replace(/[\\*?[{]/g, '\\$&');
    const scope = cluster && !clusterFile ? { cluster: literal(cluster) } : {};
    const value = { rule, ...scope, target: literal(target), ...(change && { change }), reason };
    return [
      { action: 'added', file, rule, cluster, target, change, reason },
      { file, path: ['allow'], action: 'append', value },
    ];
  });
}

/** Writes the waivers for the errors of a review. */
export function runAccept(review: Report, options: AcceptOptions): AcceptReport {
  const { failures = [] } = review;
  const unwaivable = review.findings.filter(isUnwaivable);
  if (failures.length + unwaivable.length > 0) {
    const cause =
      failures.length > 0
        ? 'the review could not be finished'
        : `${listed(unique(unwaivable.map(({ rule }) => rule)))} cannot be waived`;
    const summary = `Nothing is written, because ${cause}.`;
    return { findings: unwaivable, waived: [], failures, summary, data: { accepted: [] } };
  }
  const selected = select(review, options.only);
  const planned = selected.length > 0 ? planWaivers(selected, options) : [];
  const accepted = unique(planned.map(([waiver]) => waiver));
  const unexplained = unique(accepted.filter(({ reason }) => !reason).map(nameOf));
  if (unexplained.length > 0)
    throw new Failure(
      `A new waiver needs a reason: ${listed(unexplained)}.`,
      'Say with --reason why the change is safe.',
    );
  const edits = unique(planned.map(([, edit]) => edit));
  applyEdits(options.root, edits);

  const left = review.findings.filter(
    (finding) => finding.severity === 'error' && !selected.includes(finding),
  ).length;
  // An error of `synth` keeps dist/ from being written, and ends the review before anything is compared.
  const stoppedSynth =
    selected.some(({ rule }) => RULES.get(rule)?.stage === 'synth') && options.paths.length === 0;
  const summary = [
    edits.length > 0 ? `Wrote ${count(edits.length, 'waiver')}.` : 'There is nothing to accept.',
    left > 0 && `${count(left, 'other error is', 'other errors are')} left.`,
    stoppedSynth && 'If this repository generates dist/, run `stowage synth` and review the change again.',
  ];
  return { findings: [], waived: [], summary: summary.filter(Boolean).join(' '), data: { accepted } };
}
