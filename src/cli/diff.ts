import { Command } from 'commander';
import type { DiffOptions } from '../commands/diff/run';
import { changesText } from '../report/changes';
import { withProgress } from '../report/progress';
import { withHelmOptions } from './helm-options';
import { clusterOption, conclude, examples, finish, formatOption, type Format } from './shared';

export function diffCommand(): Command {
  const command = new Command('diff')
    .summary('what a change does to each cluster, and its risks')
    .description(
      "Compare the dist/ committed at a Git ref with the working tree's, object by object, charts included.",
    )
    .requiredOption('--base <ref>', 'the branch, tag or commit to compare with')
    .option('--no-render', 'leave out what the charts render, and say so')
    .addOption(clusterOption());
  return withHelmOptions(command)
    .addOption(formatOption('markdown', 'github'))
    .addHelpText(
      'after',
      examples(
        'stowage diff --base origin/main',
        'stowage diff --base HEAD --no-render',
        'stowage diff --base origin/main --format markdown',
      ),
    )
    .action(async ({ format, ...options }: DiffOptions & { format: Format | 'markdown' }) => {
      const { findRoot } = await import('../load/config/repository.js');
      const { runDiff } = await import('../commands/diff/run.js');
      const root = findRoot(process.cwd());
      const report = await withProgress((onProgress) => runDiff(root, { ...options, onProgress }));
      if (format !== 'markdown')
        return finish(
          { ...report, foldsClusters: true, body: (colors) => changesText(report.changes, colors) },
          format,
          root,
        );
      const { toMarkdown } = await import('../report/markdown.js');
      process.stdout.write(toMarkdown(report));
      conclude(report);
    });
}
