import { Option, type Command } from 'commander';
import { duration } from './shared';

/** The flags of every command that needs charts. */
export function withHelmOptions(command: Command): Command {
  return command
    .option('--charts <dir>', 'take charts from NAME-VERSION.tgz or NAME-VERSION/ here, not from the network')
    .option(
      '--cache-dir <dir>',
      'where charts and renders are cached (default: stowage in $XDG_CACHE_HOME or ~/.cache)',
    )
    .addOption(
      new Option('--timeout <duration>', 'the limit for one call of Helm or Git')
        .argParser(duration)
        .default(60_000, '1m'),
    );
}
