import { Command } from 'commander';
import type { CheckOptions } from '../commands/check/repository';
import { joinReports } from '../commands/report';
import type { SourceOptions } from '../load/sources';
import { withProgress } from '../report/progress';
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
    .action(
      async (paths: string[], { format, ...flags }: CheckOptions & SourceOptions & { format: Format }) => {
        const scope = await scopeFor(command, paths);
        const { findRoot } = await import('../load/config/repository.js');
        const root = scope?.cwd ?? findRoot(process.cwd());
        const report = await withProgress(async (onProgress) => {
          const options = { ...flags, onProgress };
          const followed =
            scope && (await (await import('../commands/check/paths.js')).checkPaths(scope, options));
          if (followed && !scope.generates) return followed;
          const { checkRepository } = await import('../commands/check/repository.js');
          return joinReports(await checkRepository(root, options), followed);
        });
        finish(report, format, root);
      },
    );
}
