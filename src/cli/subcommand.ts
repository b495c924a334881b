import { relative } from 'node:path';
import { Command, Option, type Argument } from 'commander';
import { hasErrors } from '../../core/finding';
import type { Report } from '../commands/report';
import { findUp, toPosix } from '../load/tree/files';
import { failureText } from '../report/failure';
import { toGithub } from '../report/github';
import { toJson, type Printable } from '../report/report';
import { colorsFor } from '../report/style';
import { toText } from '../report/text';
import { formatOf, removeOldReports, REPORT, writeReports } from './report-files';

type Format = 'text' | 'json' | 'github' | 'markdown' | 'html';

/** A command of `stowage`. Its `run` imports what does the work, so that no command pays for loading the others. */
export interface Subcommand<Flags = unknown> {
  readonly name: string;
  readonly summary: string;
  readonly description: string;
  readonly usage?: string;
  readonly argument?: Argument;
  readonly options?: readonly Option[];
  /** The formats that it has beside text and JSON. */
  readonly formats?: readonly Format[];
  readonly examples: readonly string[];
  /** Shows a run that ended early. A command that has this takes `--report`. */
  readonly failed?: (report: Omit<Report, 'data'>) => Printable;
  run(flags: Flags & { readonly format: Format }, command: Command): Printable | Promise<Printable>;
}

export function examplesText(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export async function formatted(report: Printable, format: Format): Promise<string> {
  if (format === 'json') return toJson(report);
  if (format === 'markdown' && report.markdown) return report.markdown();
  if (format === 'html' && report.html) return report.html();
  if (format !== 'github') return toText(report, colorsFor(process.stdout));
  const { root = process.cwd() } = report;
  const prefix = toPosix(relative(findUp(root, '.git') ?? root, root));
  return toGithub(report, prefix && `${prefix}/`);
}

/** The command prints its report on stdout and what could not be done on stderr, and sets the exit code. */
export function toCommand(subcommand: Subcommand): Command {
  const { name, summary, description, usage, argument, options = [], formats = [], examples } = subcommand;
  const command = new Command(name).summary(summary).description(description);
  if (usage) command.usage(usage);
  if (argument) command.addArgument(argument);
  for (const option of options) command.addOption(option);
  if (subcommand.failed) command.addOption(REPORT);
  return command
    .addOption(
      new Option('--format <format>', 'how to report').choices(['text', 'json', ...formats]).default('text'),
    )
    .addHelpText('after', examplesText(examples))
    .action(async () => {
      const flags = command.opts<{ format: Format; report?: string[] }>();
      const files = (subcommand.failed && flags.report) ?? [];
      await removeOldReports(files);
      const needsDetails = [flags.format, ...files.map(formatOf)].includes('html');
      const report = await subcommand.run({ ...flags, ...(needsDetails && { detailed: true }) }, command);
      const unwritten = await writeReports(files, (format) => formatted(report, format));
      const failures = [...(report.failures ?? []), ...unwritten];
      process.stdout.write(await formatted(report, flags.format));
      for (const failure of failures) process.stderr.write(failureText(failure));
      process.exitCode = failures.length > 0 ? 2 : Number(hasErrors(report.findings));
    });
}

/** The folder with the stowage.yaml that the working directory belongs to. */
export async function repositoryRoot(): Promise<string> {
  const { findRoot } = await import('../load/config/repository.js');
  return findRoot(process.cwd());
}
