import { relative } from 'node:path';
import type { TSchema } from '@sinclair/typebox';
import { InvalidArgumentError, Option } from 'commander';
import { DURATION, parseDuration } from '../../core/duration';
import { hasErrors } from '../../core/finding';
import type { Report } from '../commands/report';
import { findUp, toPosix } from '../load/tree/files';
import { failureText } from '../report/failure';
import { toGithub } from '../report/github';
import { toJson, type Printable } from '../report/report';
import { colorsFor } from '../report/style';
import { toText } from '../report/text';

export type Format = 'text' | 'json' | 'github';

export function formatOption(...more: string[]): Option {
  return new Option('--format <format>', 'how to report').choices(['text', 'json', ...more]).default('text');
}

export function clusterOption(): Option {
  return new Option('--cluster <name>', 'only this cluster; may be repeated').argParser(
    (name: string, names: string[] | undefined) => [...(names ?? []), name],
  );
}

/** Holds a flag to the form of the prop that it stands for. */
export function matching({ pattern, expects }: TSchema): (text: string) => string {
  return (text) => {
    if (!new RegExp(String(pattern)).test(text)) throw new InvalidArgumentError(`Write ${String(expects)}.`);
    return text;
  };
}

/** In milliseconds. */
export function duration(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError(`Use ${DURATION.expects}, above zero.`);
  return ms;
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** Prints a report on stdout and sets the exit code. Its file names start at `root`. */
export function finish(report: Printable, format: Format, root = process.cwd()): void {
  if (format === 'json') {
    process.stdout.write(toJson(report));
  } else if (format === 'github') {
    const prefix = toPosix(relative(findUp(root, '.git') ?? root, root));
    process.stdout.write(toGithub(report, prefix && `${prefix}/`));
  } else {
    process.stdout.write(toText(report, colorsFor(process.stdout)));
  }
  conclude(report);
}

/** Says on stderr what could not be done, and sets the exit code. */
export function conclude({ findings, failures = [] }: Report): void {
  for (const failure of failures) process.stderr.write(failureText(failure));
  process.exitCode = failures.length > 0 ? 2 : Number(hasErrors(findings));
}
