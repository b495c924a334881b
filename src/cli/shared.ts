import { relative } from 'node:path';
import type { TSchema } from '@sinclair/typebox';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { DISTRIBUTIONS } from '../../charts/props/distributions';
import { DURATION, parseDuration } from '../../core/duration';
import { hasErrors } from '../../core/finding';
import { withoutUrlCredentials } from '../../core/secrets';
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

/** Collects the values of a flag that may be repeated. */
export const repeated = (value: string, values: string[] = []): string[] => [...values, value];

export function clusterOption(): Option {
  return new Option('--cluster <name>', 'only this cluster; may be repeated').argParser(repeated);
}

export function distributionOption(description = "the cluster's distribution"): Option {
  return new Option('--distribution <name>', description).choices(Object.keys(DISTRIBUTIONS));
}

/** Checks the value of a flag against the pattern of the prop that it stands for. */
export function matching({ pattern, expects }: TSchema): (text: string) => string {
  return (text) => {
    if (!new RegExp(String(pattern)).test(text)) throw new InvalidArgumentError(`Write ${String(expects)}.`);
    return text;
  };
}

/** Parses the value of a flag into milliseconds. */
export function duration(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError(`Use ${DURATION.expects}, above zero.`);
  return ms;
}

/** These flags of `diff` change no finding. */
const WITHOUT_EFFECT = ['base', 'format', 'context', 'kubeconfig', 'timeout'];

/** The arguments with which `accept` repeats the review of this `diff`. */
export function reviewArguments(command: Command): string[] {
  const flags = command.options.flatMap((option) => {
    const [key, flag] = [option.attributeName(), `--${option.name()}`];
    if (command.getOptionValueSource(key) !== 'cli' || WITHOUT_EFFECT.includes(key)) return [];
    const values = [command.getOptionValue(key) as string | string[]].flat();
    if (!option.required) return [flag];
    return key === 'apiVersions'
      ? [flag, values.join(',')]
      : values.flatMap((value) => [flag, withoutUrlCredentials(value)]);
  });
  // In the job of a pull request, HEAD is a merge commit that the user's clone does not have.
  const { base } = command.opts<{ base: string }>();
  const branch = base === 'HEAD^1' && process.env.GITHUB_BASE_REF;
  const paths = command.args.map((path) => path.replace(/^-/, './-'));
  return ['--base', branch ? `origin/${branch}` : base, ...flags, ...paths];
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
