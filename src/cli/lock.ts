import { Command } from 'commander';
import type { HelmOptions } from '../load/helm/toolbox';
import { withHelmOptions } from './helm-options';
import { examples, finish, formatOption, type Format } from './shared';

export function lockCommand(): Command {
  const command = new Command('lock')
    .summary('record chart digests')
    .description(
      'Fetch every pinned chart and write its digest to stowage.lock. `check` fails when one changes.',
    );
  return withHelmOptions(command)
    .addOption(formatOption())
    .addHelpText('after', examples('stowage lock'))
    .action(async (options: HelmOptions & { format: Format }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runLock } = await import('../commands/lock/run.js');
      const root = findRoot(process.cwd());
      finish(await runLock(root, options), options.format, root);
    });
}
