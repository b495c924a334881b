import { Option, type Command } from 'commander';
import { argocdProps, clusterProps } from '../../charts/props/cluster';
import type { LoadFlags, Scope } from '../review/scope';
import { withHelmOptions } from './helm-options';
import { distributionOption, matching, repeated } from './shared';

const FOR_PATHS = ['repoUrl', 'kubeVersion', 'argocdVersion', 'apiVersions', 'distribution', 'kubeletDir'];

export const ROOTS_ARGUMENT =
  'files or folders with the root Applications or ApplicationSets (default: roots)';

export function repoUrlOption(): Option {
  return new Option(
    '--repo-url <url>',
    'the URL by which Applications name this checkout; may be repeated (default: its Git remotes)',
  ).argParser(repeated);
}

/** The flags of every command that loads Applications. */
export function withSourceOptions(command: Command): Command {
  command
    .addOption(repoUrlOption())
    .option(
      '--kube-version <version>',
      'with paths: the version to render for',
      matching(clusterProps.kubernetes),
    )
    .option('--argocd-version <version>', "with paths: Argo CD's version", matching(argocdProps.version))
    .option('--api-versions <apis>', 'with paths: more APIs, separated by commas', (list: string) =>
      list.split(','),
    )
    .addOption(distributionOption('with paths: the distribution'))
    .option('--kubelet-dir <dir>', "with paths: the kubelet's directory", matching(clusterProps.kubeletDir));
  return withHelmOptions(command);
}

/** What the command looks at. Flags that do not fit it are refused. */
export async function scopeFor(command: Command, paths: readonly string[]): Promise<Scope> {
  const flags = command.opts<LoadFlags>();
  const { scopeOf } = await import('../review/scope.js');
  const scope = await scopeOf(paths, process.cwd(), flags);
  const hasRoots = paths.length > 0 || scope.paths.length > 0 || !scope.hasAllRoots;
  if (!hasRoots && command.name() !== 'render' && FOR_PATHS.some((key) => key in flags))
    command.error('error: without paths, the cluster files say what the cluster is like');
  if (flags.cluster && (paths.length > 0 || !scope.generated))
    command.error('error: --cluster names a cluster of a Stowage repository, and takes no paths');
  return scope;
}
