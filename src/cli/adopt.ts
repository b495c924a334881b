import { Command } from 'commander';
import type { AdoptOptions } from '../commands/adopt/options';
import { adoptSummary, adoptText, foldAlike } from '../report/adopt';
import { distributionOption, examples, finish, formatOption, repeated, type Format } from './shared';
import { withHelmOptions } from './helm-options';
import { repoUrlOption } from './source-options';

export function adoptCommand(): Command {
  const command = new Command('adopt')
    .summary('write a cluster file for what already runs')
    .description(
      'Read Applications, AppProjects, classes and Namespaces, and write clusters/NAME.yaml so that they come out ' +
        'as they went in. Every difference, and everything that is left behind, is listed.',
    )
    .argument('<path...>', 'files or folders of manifests; - reads a pipe')
    .requiredOption('--cluster <name>', 'the name of the new cluster file')
    .addOption(distributionOption())
    .option('--kubernetes <version>', "the cluster's Kubernetes version")
    .option('--destination <cluster>', 'the name or URL of the cluster, when the input has several')
    .option('--only <glob>', 'adopt only Applications of this name; may be repeated', repeated)
    .option('--skip <Kind/name>', 'leave this object behind; globs allowed; may be repeated', repeated)
    .option(
      '--provisioner <name=application>',
      'which Application runs a provisioner; may be repeated',
      repeated,
    )
    .option('--dry-run', 'print the cluster file and write nothing')
    .addOption(repoUrlOption());
  return withHelmOptions(command)
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'stowage adopt --cluster homelab --dry-run argocd/storage',
        "stowage adopt --cluster homelab --distribution k3s --only '*nfs*' apps classes.yaml",
        'kubectl get applications,appprojects,storageclasses,namespaces -A -o yaml | stowage adopt --cluster prod -',
      ),
    )
    .action(async (paths: string[], options: AdoptOptions & { format: Format }) => {
      const { runAdopt } = await import('../commands/adopt/run.js');
      const result = await runAdopt(paths, process.cwd(), options);
      const findings = options.format === 'text' ? foldAlike(result.findings) : result.findings;
      const summary = adoptSummary(result);
      finish({ ...result, findings, summary, body: (colors) => adoptText(result, colors) }, options.format);
    });
}
