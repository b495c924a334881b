import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure } from '../../core/errors';
import { toYaml } from '../../core/yaml-text';
import type { ApplyReport, SavedObject } from '../commands/apply/report';
import { toJson } from './report';
import type { Colors } from './style';
import { table } from './table';

export function applyText({ data: { objects, dryRun } }: ApplyReport, colors: Colors): string {
  if (objects.every(({ action }) => action === 'not applied')) return '';
  const rows = objects.map(({ target, action, result = '' }) => [target, action, result]);
  return table(['OBJECT', 'ACTION', dryRun ? '' : 'RESULT'], rows, colors);
}

/** Writes all three files every time, so that none is left over from an earlier run. */
export function saveReport(folder: string, report: ApplyReport): void {
  const documents = (objects: readonly SavedObject[]): string =>
    objects.map(({ file, object }) => `---\n# ${file}\n${toYaml(object)}`).join('');
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'report.json'), toJson(report));
    writeFileSync(join(folder, 'applied.yaml'), documents(report.applied));
    writeFileSync(join(folder, 'seen.yaml'), documents(report.seen));
  } catch (error) {
    const message = `The report cannot be written to ${folder}: ${codeOf(error)}.`;
    throw new Failure(message, 'Give --report a folder that you may write to.');
  }
}
