import { Command } from 'commander';
import type { StatusOptions } from '../commands/status/run';
import { withHelmOptions } from './helm-options';
import { examples, finish, formatOption, repeated, type Format } from './shared';
import { repoUrlOption } from './source-options';

export function withClusterAccess(command: Command): Command {
  return command

    .requiredOption('--context <name>', 'its kubeconfig context; the current one is never assumed')
    .option('--argocd-context <name>', 'the context of the cluster that runs Argo CD, if that is another')
    .option('--kubeconfig <file>', 'the kubeconfig (default: KUBECONFIG, or ~/.kube/config)');
}

export function statusCommand(): Command {
  const command = withClusterAccess(new Command('status'))
    .summary('compare a live cluster with Git')
    .description(
      'Compare a cluster with what Git declares for it, and look for what keeps volumes from working. Only reads.',
    )
    .argument('[cluster]', 'a generated cluster, or a destination of the roots (default: in-cluster)')
    .option(
      '--root <path>',
      'a file or folder with root Applications; may be repeated (default: roots)',
      repeated,
    )
    .addOption(repoUrlOption());
  return withHelmOptions(command)
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'stowage status homelab --context homelab',
        'stowage status --context homelab --root apps/root.yaml',
        'stowage status edge --context edge --argocd-context hub --format json',
      ),
    )
    .action(
      async (
        cluster: string | undefined,
        { root = [], format, ...options }: StatusOptions & { root?: string[]; format: Format },
      ) => {
        const { scopeOfCluster } = await import('../review/scope.js');
        const { runStatus } = await import('../commands/status/run.js');
        const { statusText } = await import('../report/status.js');
        const scope = await scopeOfCluster(cluster, root, process.cwd(), options);
        const report = await runStatus(scope, cluster, options);
        finish({ ...report, body: (colors) => statusText(report, colors) }, format, scope.cwd);
      },
    );
}
