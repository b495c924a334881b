import { Command } from 'commander';
import type { HelmOptions } from '../load/helm/toolbox';
import { withHelmOptions } from './helm-options';
import { examples, finish, formatOption, type Format } from './shared';

export function importCommand(): Command {
  const command = new Command('import')
    .summary("write a type for each chart's values")
    .description(
      "Write a TypeScript type for each chart's values into imports/, and an editor schema for cluster files.",
    );
  return withHelmOptions(command)
    .addOption(formatOption())
    .addHelpText('after', examples('stowage import', 'stowage import --charts ~/charts'))
    .action(async ({ format, ...options }: HelmOptions & { format: Format }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runImport } = await import('../commands/import/run.js');
      const root = findRoot(process.cwd());
      finish(await runImport(root, options), format, root);
    });
}
