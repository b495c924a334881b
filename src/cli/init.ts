import { Command, InvalidArgumentError } from 'commander';
import { DRIVERS } from '../../charts/drivers';
import { clusterProps } from '../../charts/props/cluster';
import { repoProps } from '../../charts/props/settings';
import { suggestion } from '../../core/suggest';
import type { InitOptions } from '../commands/init/run';
import { initSummary, initText } from '../report/init';
import { distributionOption, examples, finish, formatOption, matching, type Format } from './shared';

const TYPES = DRIVERS.map(({ type }) => type);

function addDrivers(list: string, chosen: string[] = []): string[] {
  const unknown = list.split(',').find((type) => !TYPES.includes(type));
  if (unknown !== undefined) throw new InvalidArgumentError(suggestion(unknown, TYPES));
  return [...chosen, ...list.split(',')];
}

export function initCommand(): Command {
  return new Command('init')
    .summary('start a repository')
    .description(
      'Start a repository in which `npm install && npx cdk8s synth` works. No file is overwritten.',
    )
    .argument('[dir]', 'its folder', '.')
    .option('--driver <type>', `a component to start with; may be repeated: ${TYPES.join(', ')}`, addDrivers)
    .option('--cluster <name>', 'the name of the first cluster (default: main)')
    .option('--no-cluster', 'make no cluster, because `stowage adopt` will')
    .addOption(distributionOption())
    .option('--kubernetes <version>', "the cluster's Kubernetes version", matching(clusterProps.kubernetes))
    .option(
      '--repo <url>',
      'the repository as Argo CD knows it (default: the Git remote)',
      matching(repoProps.url),
    )
    .option(
      '--revision <branch>',
      "the branch that Argo CD follows (default: the remote's)",
      matching(repoProps.revision),
    )
    .option('--package <spec>', 'where npm gets Stowage from (default: where this copy came from)')
    .option('--typescript', 'start from a main.ts instead of a cluster file')
    .option(
      '--roots <path...>',
      'add only stowage.yaml and the review workflow to a repository with these root Applications',
    )
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'stowage init storage --cluster homelab --driver csi-driver-nfs',
        'stowage init --typescript --driver aws-efs --distribution eks',
        'stowage init --no-cluster',
        'stowage init --roots apps/root.yaml',
      ),
    )
    .action(async (dir: string, options: InitOptions & { format: Format }) => {
      const { runInit } = await import('../commands/init/run.js');
      const result = await runInit(dir, options);
      const report = { findings: [], waived: [], data: result.data, summary: initSummary(result) };
      finish({ ...report, body: () => initText(result) }, options.format);
    });
}
