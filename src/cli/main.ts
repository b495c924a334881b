import { CommanderError } from 'commander';
import { codeOf } from '../../core/errors';
import { describeFailure, failureText, traceText } from '../report/failure';
import { jsonText } from '../report/report';
import { createProgram } from './program';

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
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (error instanceof CommanderError) return;
    process.stderr.write(failureText(error));
    if (program.getOptionValue('trace')) process.stderr.write(traceText(error));
    if (format === 'json')
      process.stdout.write(jsonText({ findings: [], waived: [], error: describeFailure(error) }));
  }
}
