import { groupBy } from '../../../core/data';
import { hasErrors, unchecked } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { count } from '../../../core/text';
import { inDist } from '../../generate/files';
import type { Verdict } from '../../rules/waivers';
import type { Report } from '../report';
import type { Manifest } from '../synth/desired';
import { redactObject } from './redact';
import type { ApplyOptions, Journal, JournalEntry } from './state';

/** An object that is safe to save, and the file of `dist/` that it stands for. */
export interface SavedObject {
  readonly file: string;
  readonly object: KubeObject;
}

export interface ApplyReport extends Report {
  readonly data: {
    readonly cluster: string;
    readonly context: string;
    readonly dryRun: boolean;
    readonly changed: boolean;
    readonly objects: readonly { target: string; file: string; action: string; result?: string }[];
  };
  readonly applied: readonly SavedObject[];
  readonly seen: readonly SavedObject[];
}

function tallyActions(entries: readonly JournalEntry[]): string {
  const tally = [...groupBy(entries, ({ action }) => action)].map(([action, group]) =>
    action.startsWith('would') ? `${action} ${group.length}` : `${group.length} ${action}`,
  );
  return tally.join(', ');
}

function saved(manifest: Manifest, object = manifest.object): SavedObject {
  return { file: inDist(manifest.path), object: redactObject(object, manifest) };
}

export function applyReport(
  cluster: string,
  { context, dryRun = false }: ApplyOptions,
  { entries }: Journal,
  outcome: Verdict & Pick<Report, 'failures'>,
): ApplyReport {
  const applied = entries.filter(({ isWritten }) => isWritten).map(({ manifest }) => saved(manifest));
  const changed = applied.length > 0;
  const stop = changed ? `stopped after applying ${count(applied.length, 'object')}` : 'nothing was applied';
  const objects = entries.map(({ manifest: { target, path }, action, result }) => ({
    target,
    file: inDist(path),
    action,
    result,
  }));
  return {
    ...outcome,
    skipped: entries.flatMap(({ manifest, uncheckedReason }) =>
      uncheckedReason ? unchecked(manifest, uncheckedReason) : [],
    ),
    summary:
      outcome.failures || hasErrors(outcome.findings)
        ? `${cluster}: ${stop}.`
        : `${cluster}${dryRun ? ', dry run' : ''}: ${tallyActions(entries)}.`,
    data: { cluster, context, dryRun, changed, objects },
    applied,
    seen: entries.flatMap(({ manifest, seen }) => (seen ? saved(manifest, seen) : [])),
  };
}
