import { Command } from 'commander';
import { withProgress } from '../report/progress';
import type { LoadFlags } from '../review/scope';
import { clusterOption, examples, finish, formatOption, type Format } from './shared';
import { ROOTS_ARGUMENT, scopeFor, withSourceOptions } from './source-options';

export function checkCommand(): Command {
  const command = new Command('check')
    .summary('render every chart with Helm and run all rules')
    .description(
      'Render every chart as Argo CD would, and run all rules. With paths, do so for all that their Applications lead to.',
    )
    .argument('[path...]', `${ROOTS_ARGUMENT}, or with classes and volumes; - reads a pipe`)
    .addOption(clusterOption());
  return withSourceOptions(command)
    .addOption(formatOption('github'))
    .addHelpText(
      'after',
      examples(
        'stowage check',
        'stowage check --cluster homelab --charts ~/charts',
        'stowage check apps/root.yaml --kube-version 1.30',
      ),
    )
    .action(async (paths: string[], { format, ...flags }: LoadFlags & { format: Format }) => {
      const scope = await scopeFor(command, paths);
      const { runCheck } = await import('../commands/check/run.js');
      finish(
        await withProgress((onProgress) => runCheck(scope, { ...flags, onProgress })),
        format,
        scope.cwd,
      );
    });
}
