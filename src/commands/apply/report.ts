import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../core/data';
import { codeOf, Failure } from '../../../core/errors';
import type { KubeObject } from '../../../core/kubernetes/object';
import { count } from '../../../core/text';
import { toYaml } from '../../../core/yaml-text';
import { inDist } from '../../load/generated/files';
import { toJson } from '../../report/report';
import { table } from '../../report/table';
import type { Verdict } from '../../rules/waivers';
import { redactObject } from '../live/redact';
import type { Report } from '../report';
import type { ApplyOptions } from './job';
import type { Entry, Journal } from './journal';

function summarize(
  cluster: string,
  { dryRun }: ApplyOptions,
  { entries }: Journal,
  hasFailed: boolean,
): string {
  const written = entries.filter(({ isWritten }) => isWritten).length;
  if (hasFailed && written === 0) return `${cluster}: nothing was applied.`;
  if (hasFailed) return `${cluster}: stopped after applying ${count(written, 'object')}.`;
  const tally = [...groupBy(entries, ({ action }) => action)].map(([action, all]) =>
    action.startsWith('would') ? `${action} ${all.length}` : `${all.length} ${action}`,
  );
  return `${cluster}${dryRun ? ', dry run' : ''}: ${tally.join(', ')}.`;
}

export function applyReport(
  cluster: string,
  options: ApplyOptions,
  journal: Journal,
  verdict: Verdict,
  hasFailed: boolean,
): Report {
  const objects = journal.entries.map(({ file, action, result }) => ({
    target: file.resource.target,
    file: inDist(file.path),
    action,
    result,
  }));
  const rows = objects.map(({ target, action, result = '' }) => [target, action, result]);
  const hasNews = objects.some(({ action }) => action !== 'not applied');
  const changed = journal.entries.some(({ isWritten }) => isWritten);
  return {
    ...verdict,
    skipped: journal.skipped,
    summary: summarize(cluster, options, journal, hasFailed),
    body: (colors) =>
      table(['OBJECT', 'ACTION', options.dryRun ? '' : 'RESULT'], hasNews ? rows : [], colors),
    data: { cluster, context: options.context, dryRun: options.dryRun ?? false, changed, objects },
  };
}

function documents(entries: readonly Entry[], pick: (entry: Entry) => KubeObject | undefined): string {
  const texts = entries.map((entry) => {
    const object = pick(entry);
    return object
      ? `---\n# ${inDist(entry.file.path)}\n${toYaml(redactObject(object, entry.file.resource))}`
      : '';
  });
  return texts.join('');
}

/** Always all three files, so that none is left from an earlier run. */
export function saveReport(folder: string, report: Report, entries: readonly Entry[]): void {
  const files = {
    'report.json': toJson(report),
    'applied.yaml': documents(entries, ({ file, isWritten }) =>
      isWritten ? file.resource.object : undefined,
    ),
    'seen.yaml': documents(entries, ({ seen }) => seen),
  };
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  } catch (error) {
    throw new Failure(
      `The report cannot be written to ${folder}: ${codeOf(error)}.`,
      'Give --report a folder that you may write to.',
    );
  }
}
