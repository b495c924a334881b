import { Command, Option } from 'commander';
import { clusterProps } from '../../charts/props/cluster';
import { DISTRIBUTIONS } from '../../charts/props/distributions';
import type { PathOptions } from '../commands/check/paths';
import type { CheckOptions } from '../commands/check/repository';
import { withProgress } from '../report/progress';
import { withHelmOptions } from './helm-options';
import { clusterOption, examples, finish, formatOption, matching, type Format } from './shared';

const FOR_PATHS = ['kubeVersion', 'apiVersions', 'distribution', 'kubeletDir'] as const;

export function checkCommand(): Command {
  const command = new Command('check')
    .summary('render every chart with Helm and run all rules')
    .description(
      'Render every chart as Argo CD would, and run all rules. With paths, do so for hand-written manifests.',
    )
    .argument('[path...]', 'files or folders of Applications, AppProjects and StorageClasses; - reads a pipe')
    .addOption(clusterOption())
    .option(
      '--kube-version <version>',
      'with paths: the version to render for',
      matching(clusterProps.kubernetes),
    )
    .option('--api-versions <apis>', 'with paths: more APIs, separated by commas', (list: string) =>
      list.split(','),
    )
    .addOption(
      new Option('--distribution <name>', 'with paths: the distribution').choices(Object.keys(DISTRIBUTIONS)),
    )
    .option('--kubelet-dir <dir>', "with paths: the kubelet's directory", matching(clusterProps.kubeletDir));
  return withHelmOptions(command)
    .addOption(formatOption('github'))
    .addHelpText(
      'after',
      examples(
        'stowage check',
        'stowage check --cluster homelab --charts ~/charts',
        'stowage check apps/storage --kube-version 1.30',
      ),
    )
    .action(async (paths: string[], options: CheckOptions & PathOptions & { format: Format }) => {
      if (paths.length > 0) {
        if (options.cluster)
          command.error('error: --cluster names a cluster of a Stowage repository, and takes no paths');
        const { checkPaths } = await import('../commands/check/paths.js');
        return finish(
          await withProgress((onProgress) => checkPaths(paths, process.cwd(), { ...options, onProgress })),
          options.format,
        );
      }
      if (FOR_PATHS.some((key) => key in options))
        command.error('error: without paths, the cluster files say what the cluster is like');
      const { findRoot } = await import('../load/config/repository.js');
      const { checkRepository } = await import('../commands/check/repository.js');
      const root = findRoot(process.cwd());
      finish(
        await withProgress((onProgress) => checkRepository(root, { ...options, onProgress })),
        options.format,
        root,
      );
    });
}
