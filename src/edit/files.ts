import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { formatPath, groupBy } from '../../core/data';
import { codeOf, Failure, InputError } from '../../core/errors';
import type { YamlEdit } from '../../core/finding';
import { editYaml } from './yaml';

function byHand(edits: readonly YamlEdit[]): string {
  const steps = [...groupBy(edits, ({ file }) => file)].flatMap(([file, inFile]) => {
    const appended = editYaml(
      '',
      inFile.filter(({ action }) => action === 'append'),
    );
    return [
      ...inFile
        .filter(({ action }) => action === 'set')
        .map(({ path, value }) => `In ${file}, set ${formatPath(path)} to ${JSON.stringify(value)}.`),
      ...(appended ? [`Add to ${file}:`, appended.trimEnd()] : []),
    ];
  });
  return ['No file was changed. Make the edits by hand.', ...steps].join('\n');
}

/** Edits all files or none, and makes those that are missing. Their names start at `root`. Throws a Failure. */
export function applyEdits(root: string, edits: readonly YamlEdit[]): void {
  const undo: (() => void)[] = [];
  const forFile = <T>(file: string, step: (path: string) => T): T => {
    try {
      return step(resolve(root, file));
    } catch (error) {
      undo.forEach((restore) => restore());
      if (!(error instanceof InputError) && codeOf(error) === undefined) throw error;
      const line = error instanceof InputError && error.line ? ` at line ${error.line}` : '';
      const cause = error instanceof InputError ? error.message : `The system answers ${codeOf(error)}.`;
      throw new Failure(`${file} cannot be edited${line}. ${cause}`, byHand(edits));
    }
  };
  const results = [...groupBy(edits, ({ file }) => file)].map(([file, inFile]) =>
    forFile(file, (path) => {
      const before = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
      return { file, before, after: editYaml(before ?? '', inFile) };
    }),
  );
  for (const { file, before, after } of results)
    forFile(file, (path) => {
      writeFileSync(path, after);
      undo.push(() => (before === undefined ? rmSync(path) : writeFileSync(path, before)));
    });
}
