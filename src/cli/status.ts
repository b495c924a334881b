import { Command } from 'commander';
import type { AccessOptions } from '../load/live/connect';
import { examples, finish, formatOption, type Format } from './shared';

export function withClusterAccess(command: Command): Command {
  return command
    .argument('<cluster>', 'the name of the cluster in this repository')
    .requiredOption('--context <name>', 'its kubeconfig context; the current one is never assumed')
    .option('--argocd-context <name>', 'the context of the cluster that runs Argo CD, if that is another')
    .option('--kubeconfig <file>', 'the kubeconfig (default: KUBECONFIG, or ~/.kube/config)');
}

export function statusCommand(): Command {
  return withClusterAccess(new Command('status'))
    .summary('compare a live cluster with dist/')
    .description('Compare a cluster with dist/, and look for what keeps volumes from working. Only reads.')
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'stowage status homelab --context homelab',
        'stowage status edge --context edge --argocd-context hub --format json',
      ),
    )
    .action(async (cluster: string, options: AccessOptions & { format: Format }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runStatus } = await import('../commands/status/run.js');
      const { statusText } = await import('../report/status.js');
      const root = findRoot(process.cwd());
      const report = await runStatus(root, cluster, options);
      finish({ ...report, body: (colors) => statusText(report, colors) }, options.format, root);
    });
}
