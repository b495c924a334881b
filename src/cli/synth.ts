import { Command } from 'commander';
import type { SynthOptions } from '../commands/synth/run';
import { clusterOption, examples, finish, formatOption, type Format } from './shared';

export function synthCommand(): Command {
  return new Command('synth')
    .summary('write dist/')
    .description('Validate the input and write dist/. On any error, dist/ stays as it is.')
    .option('--check', 'write nothing, and exit 1 when dist/ is out of date')
    .addOption(clusterOption())
    .addOption(formatOption('github'))
    .addHelpText(
      'after',
      examples('stowage synth', 'stowage synth --cluster homelab', 'stowage synth --check'),
    )
    .action(async (options: SynthOptions & { format: Format }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runSynth } = await import('../commands/synth/run.js');
      const root = findRoot(process.cwd());
      finish(await runSynth(root, options), options.format, root);
    });
}
