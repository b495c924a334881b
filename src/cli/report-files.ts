import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { codeOf, Failure, messageOf, unlessThrows } from '../../core/errors';
import { askGit } from '../load/tree/git';
import { option, repeated } from './options';

export type FileFormat = 'markdown' | 'html' | 'json';

const FORMATS = new Map<string, FileFormat>([
  ['.md', 'markdown'],
  ['.html', 'html'],
  ['.json', 'json'],
]);

export const formatOf = (file: string): FileFormat | undefined => FORMATS.get(extname(file).toLowerCase());

export const REPORT = option(
  '--report <file>',
  'also write the report to this .md, .html or .json file; may be repeated',
  (file, files: string[] | undefined) => {
    if (!formatOf(file)) throw new InvalidArgumentError('Name a file that ends in .md, .html or .json.');
    return repeated(file, files);
  },
);

/** Finds the files of `--report` in a command line that may be wrong in any other way. */
export function reportFilesIn(argv: readonly string[]): string[] {
  const lenient = new Command().addOption(option<string[]>('--report [file]', '', repeated));
  lenient.parseOptions([...argv]);
  const { report } = lenient.opts<{ report?: string[] | true }>();
  return Array.isArray(report) ? report.filter(formatOf) : [];
}

/**
 * Removes the reports of an earlier run, so that a run that is killed leaves none behind, and no Application reads them.
 * A file that Git tracks is part of what is judged, so it stays until the report replaces it.
 */
export async function removeOldReports(files: readonly string[]): Promise<void> {
  for (const file of files.filter((path) => existsSync(path))) {
    const tracked = await askGit(dirname(resolve(file)), ['ls-files', '--', `:(literal)${basename(file)}`]);
    // What cannot be removed cannot be written either, and is reported then.
    if (!tracked) unlessThrows(() => rmSync(file));
  }
}

/** Writes every file that it can, and returns a failure for each of the others. */
export async function writeReports(
  files: readonly string[],
  textIn: (format: FileFormat) => Promise<string>,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const file of files) {
    const text = await textIn(formatOf(file) ?? 'json');
    try {
      mkdirSync(dirname(file), { recursive: true });
      // The repository under review may hold a link of this name, which must not be followed.
      rmSync(file, { force: true });
      writeFileSync(file, text, { flag: 'wx' });
    } catch (error) {
      const message = `The report ${file} cannot be written (${codeOf(error) ?? messageOf(error)}).`;
      failures.push(new Failure(message, 'Check the path, its permissions and the free space.'));
    }
  }
  return failures;
}
