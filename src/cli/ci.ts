import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { Failure } from '../../core/errors';
import type { CiOptions, CiResult } from '../commands/ci/run';
import { describeFailure, failureText } from '../report/failure';
import { CACHE_DIR } from './options';
import { writeReports } from './report-files';
import { diff } from './review';
import { examplesText, formatted } from './subcommand';

const EXAMPLES = [
  'stowage ci --base origin/main --output /tmp/review',
  'stowage ci --base origin/main --output /tmp/review -- --kube-version 1.33',
];

async function writeFailure(error: unknown, files: readonly string[]): Promise<void> {
  process.stderr.write(failureText(error));
  const { message, hint } = describeFailure(error);
  const failures = [new Failure(message, hint)];
  const report = diff.failed?.({ findings: [], waived: [], failures, summary: 'Nothing was judged.' });
  for (const failure of report ? await writeReports(files, (format) => formatted(report, format)) : [])
    process.stderr.write(failureText(failure));
}

/** The reports are those of `diff`, so they have to be told of the commands that failed before it. */
async function addFailedCommands(markdown: string, html: string, result: CiResult): Promise<void> {
  const failed = result.slice(0, -1).filter(({ code }) => code !== 0);
  if (failed.length === 0) return;
  const verdict = result.at(-1)?.code === 0 ? 'this change is blocked' : undefined;
  const commands = failed.map(({ command }) => `\`stowage ${command}\``).join(' and ');
  const note = 'The log of the job says why. What follows is the report of `stowage diff`.';
  const [headline, ...rest] = readFileSync(markdown, 'utf8').split('\n');
  const lines = [verdict ? `## Stowage: ${verdict}` : headline, `\n**${commands} failed.** ${note}`, ...rest];
  writeFileSync(markdown, lines.join('\n'));
  const { withFailure } = await import('../report/html/page.js');
  writeFileSync(html, withFailure(readFileSync(html, 'utf8'), `${commands} failed. ${note}`, verdict));
}

async function review(options: CiOptions): Promise<number> {
  const { reportsIn, runCi } = await import('../commands/ci/run.js');
  const { markdown, html } = reportsIn(options.output);
  let code = 2;
  try {
    const result = await runCi(options);
    if (!existsSync(markdown))
      throw new Failure('stowage diff ended without a report.', 'Check the free memory, and run again.');
    await addFailedCommands(markdown, html, result);
    code = Math.min(2, Math.max(...result.map((step) => step.code)));
  } catch (error) {
    await writeFailure(error, [markdown, html]);
  }
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary && existsSync(markdown)) appendFileSync(summary, readFileSync(markdown));
  return code;
}

/** It prints what the commands print that it runs, so it has no formats of its own. */
export function ciCommand(): Command {
  return new Command('ci')
    .summary('review a pull request, as the job that `init` writes does')
    .description(
      'Merge HEAD into the base and run `diff` on the result, after `synth --check` and `check` in a generated repository. ' +
        'Log in with $STOWAGE_LOGINS, and download Helm and Kustomize if they are not on PATH.',
    )
    .argument('[flags...]', 'after --, more flags for `check` and `diff`')
    .requiredOption('--base <ref>', 'the branch that the change will be merged into')
    .requiredOption('--output <dir>', 'where to write review.md and review.html')
    .option('--annotate', 'print workflow commands, which GitHub shows on the lines at fault')
    .addOption(CACHE_DIR)
    .addHelpText('after', examplesText(EXAMPLES))
    .action(async (flags: string[], options: Omit<CiOptions, 'flags'>) => {
      process.exitCode = await review({ ...options, flags });
    });
}
