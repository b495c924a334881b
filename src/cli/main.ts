import { CommanderError } from 'commander';
import { codeOf, Failure } from '../../core/errors';
import { describeFailure, failureText, traceText } from '../report/failure';
import { jsonText } from '../report/report';
import { COMMANDS, createProgram } from './program';
import { reportFilesIn, writeReports } from './report-files';
import { formatted } from './subcommand';

/** A run that ends early still writes its reports, so that nobody reads those of an earlier run. */
async function reportFailure(error: unknown, argv: readonly string[], format: unknown): Promise<void> {
  const name = argv.find((word) => !word.startsWith('-'));
  const { failed } = COMMANDS.find((subcommand) => subcommand.name === name) ?? {};
  if (!failed) return;
  const { message, hint } = describeFailure(
    error instanceof CommanderError ? new Failure(error.message, 'Add --help for the usage.') : error,
  );
  const failures = [new Failure(message, hint)];
  const report = failed({ findings: [], waived: [], failures, summary: 'Nothing was judged.' });
  if (format === 'html') process.stdout.write(await formatted(report, format));
  for (const failure of await writeReports(reportFilesIn(argv), (ofFile) => formatted(report, ofFile)))
    process.stderr.write(failureText(failure));
}

export async function main(argv: readonly string[]): Promise<void> {
  // A pipe that closes early, as with `head`, is no failure, and must not interrupt a write to dist/.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE') process.exitCode = 2;
    });
  }
  const program = createProgram();
  let format: unknown;
  program.hook('preAction', (_, command) => void (format = command.getOptionValue('format')));
  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    process.exitCode = 2;
    await reportFailure(error, argv, format);
    if (error instanceof CommanderError) return;
    process.stderr.write(failureText(error));
    if (program.getOptionValue('trace')) process.stderr.write(traceText(error));
    if (format === 'json')
      process.stdout.write(jsonText({ findings: [], waived: [], error: describeFailure(error) }));
  }
}
