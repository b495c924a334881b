import { Option, type Command } from 'commander';
import { duration } from './shared';

export function cacheDirOption(): Option {
  return new Option(
    '--cache-dir <dir>',
    'where charts and renders are cached (default: stowage in $XDG_CACHE_HOME or ~/.cache)',
  );
}

/** The flags of every command that needs charts. */
export function withHelmOptions(command: Command): Command {
  return command
    .option('--charts <dir>', 'take charts from NAME-VERSION.tgz or NAME-VERSION/ here, not from the network')
    .option('--offline', 'use no network at all, only the cache (--charts implies it)')
    .addOption(cacheDirOption())
    .addOption(
      new Option('--timeout <duration>', 'the limit for one call of Helm, Kustomize or Git')
        .argParser(duration)
        .default(60_000, '1m'),
    );
}
