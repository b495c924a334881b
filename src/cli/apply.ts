import { Command, Option } from 'commander';
import type { ApplyOptions } from '../commands/apply/state';
import { WaitProgress } from '../report/progress';
import { duration, examples, finish, formatOption, type Format } from './shared';
import { withClusterAccess } from './status';

/** The first Ctrl-C lets the report be saved. A second one ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

export function applyCommand(): Command {
  return withClusterAccess(new Command('apply'))
    .argument('<cluster>', 'the name of the cluster in this repository')
    .summary('bootstrap a cluster and wait until it is healthy')
    .description(
      "Apply a cluster's files of dist/ in dependency order, wait for each Application, and hand over to Argo CD. " +
        'Deletes nothing, and can be run again at any time.',
    )
    .option('--dry-run', 'run every check, and write nothing to the cluster')
    .option('--unpushed', 'go on without the Applications that read this repository')
    .option(
      '--timeout <duration>',
      "limit of each wait (default: the component's sync.timeout, or 5m)",
      duration,
    )
    .addOption(
      new Option('--interval <duration>', 'time between polls').argParser(duration).default(10_000, '10s'),
    )
    .option('--report <folder>', 'save what was applied and last seen, also on failure')
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'stowage apply homelab --context homelab --dry-run',
        'stowage apply homelab --context homelab --report apply-report',
        'stowage apply edge --context edge --argocd-context hub',
      ),
    )
    .action(async (cluster: string, options: ApplyOptions & { format: Format; report?: string }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runApply } = await import('../commands/apply/run.js');
      const { applyText, saveReport } = await import('../report/apply.js');
      const root = findRoot(process.cwd());
      const progress = new WaitProgress();
      const report = await runApply(root, cluster, options, {
        progress,
        signal: interruption(),
        save: (state) => options.report !== undefined && saveReport(options.report, state),
      }).finally(() => progress.stop());
      finish({ ...report, body: (colors) => applyText(report, colors) }, options.format, root);
    });
}
