import { Argument, InvalidArgumentError } from 'commander';
import { DRIVERS } from '../../charts/drivers';
import { clusterProps } from '../../charts/props/cluster';
import { repoProps } from '../../charts/props/settings';
import { suggestion } from '../../core/suggest';
import type { AdoptOptions } from '../commands/adopt/options';
import { FORGES } from '../commands/init/forge';
import type { InitOptions } from '../commands/init/options';
import { adoptReport } from '../report/adopt';
import { initReport } from '../report/init';
import { distributionOption, HELM_OPTIONS, matching, option, repeated, REPO_URL } from './options';
import type { Subcommand } from './subcommand';

const TYPES = DRIVERS.map(({ type }) => type);

function addDrivers(list: string, chosen: string[] = []): string[] {
  const unknown = list.split(',').find((type) => !TYPES.includes(type));
  if (unknown !== undefined) throw new InvalidArgumentError(suggestion(unknown, TYPES));
  return [...chosen, ...list.split(',')];
}

export const init: Subcommand<InitOptions> = {
  name: 'init',
  summary: 'add the review to a repository, or start a new one',
  description:
    'In a repository that has Applications, add only stowage.yaml and the job that reviews pull requests. Elsewhere, or with flags for a cluster, start a repository in which `npm install && npx cdk8s synth` works. No file is overwritten, and a cdk8s.yaml that would delete dist/ is corrected.',
  argument: new Argument('[dir]', 'its folder').default('.'),
  options: [
    option('--driver <type>', `a component to start with; may be repeated: ${TYPES.join(', ')}`, addDrivers),
    option('--cluster <name>', 'the name of the first cluster (default: main)'),
    option('--no-cluster', 'make no cluster, because `stowage adopt` will'),
    distributionOption(),
    option('--kubernetes <version>', "the cluster's Kubernetes version", matching(clusterProps.kubernetes)),
    option(
      '--repo <url>',
      'the repository as Argo CD knows it (default: the Git remote)',
      matching(repoProps.url),
    ),
    option(
      '--revision <branch>',
      "the branch that Argo CD follows (default: the remote's)",
      matching(repoProps.revision),
    ),
    option('--ci <forge>', "the forge to write the review job for (default: the remote's)").choices(FORGES),
    option(
      '--package <spec>',
      'where the job gets Stowage: a Git URL, the URL or path of an archive, or OWNER/REPO@REF for the GitHub Action (default: where it was installed from)',
    ),
    option('--typescript', 'start from a main.ts instead of a cluster file'),
    option(
      '--roots <path...>',
      'add only the review, for these root Applications (default: those that `check` finds)',
    ),
  ],
  examples: [
    'stowage init storage --cluster homelab --driver csi-driver-nfs',
    'stowage init --typescript --driver aws-efs --distribution eks',
    'stowage init --no-cluster',
    'stowage init --roots apps/root.yaml',
    'stowage init --ci gitlab --package git+https://git.example.com/tools/stowage.git#v1',
  ],
  async run(flags, { processedArgs: [dir] }) {
    const { runInit } = await import('../commands/init/run.js');
    return initReport(await runInit(String(dir), flags));
  },
};

export const adopt: Subcommand<AdoptOptions> = {
  name: 'adopt',
  summary: 'write a cluster file for what already runs',
  description:
    'Read Applications, AppProjects, classes and Namespaces, and write clusters/NAME.yaml so that it generates ' +
    'the same objects. Every difference, and everything that is left behind, is listed.',
  argument: new Argument('<path...>', 'files or folders of manifests; - reads a pipe'),
  options: [
    option('--cluster <name>', 'the name of the new cluster file').makeOptionMandatory(),
    distributionOption(),
    option('--kubernetes <version>', "the cluster's Kubernetes version"),
    option('--destination <cluster>', 'the name or URL of the cluster, when the input has several'),
    option('--only <glob>', 'adopt only Applications of this name; may be repeated', repeated),
    option('--skip <Kind/name>', 'leave this object behind; globs allowed; may be repeated', repeated),
    option(
      '--provisioner <name=application>',
      'which Application runs a provisioner; may be repeated',
      repeated,
    ),
    option('--dry-run', 'print the cluster file and write nothing'),
    REPO_URL,
    ...HELM_OPTIONS,
  ],
  examples: [
    'stowage adopt --cluster homelab --dry-run argocd/storage',
    "stowage adopt --cluster homelab --distribution k3s --only '*nfs*' apps classes.yaml",
    'kubectl get applications,appprojects,storageclasses,namespaces -A -o yaml | stowage adopt --cluster prod -',
  ],
  async run(flags, { args: paths }) {
    const { runAdopt } = await import('../commands/adopt/run.js');
    return adoptReport(await runAdopt(paths, process.cwd(), flags), flags.format === 'text');
  },
};
