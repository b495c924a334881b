import { Command } from 'commander';
import type { DiffOptions, DiffReport } from '../commands/diff/run';
import { acceptCommands } from '../report/accept';
import { changesText } from '../report/changes';
import { withProgress } from '../report/progress';
import type { Scope } from '../review/scope';
import {
  clusterOption,
  conclude,
  examples,
  finish,
  formatOption,
  reviewArguments,
  type Format,
} from './shared';
import { ROOTS_ARGUMENT, scopeFor, withSourceOptions } from './source-options';

export type DiffFlags = DiffOptions;

/** The flags that `diff` and `accept` share. */
export function withDiffOptions(command: Command): Command {
  command
    .requiredOption('--base <ref>', 'the branch, tag or commit to compare with')
    .option('--no-render', 'leave out what the charts render, and say so')
    .addOption(clusterOption())
    .option(
      '--context <name>',
      'say which volumes of this cluster each risk touches; only reads, and changes no verdict',
    )
    .option('--kubeconfig <file>', 'with --context: the kubeconfig to use');
  return withSourceOptions(command);
}

/** The review that `diff` and `accept` share. */
export async function reviewChange(
  command: Command,
  paths: readonly string[],
  flags: DiffFlags,
): Promise<{ report: DiffReport; scope: Scope }> {
  const scope = await scopeFor(command, paths);
  const { runDiff } = await import('../commands/diff/run.js');
  const compared = await withProgress((onProgress) => runDiff(scope, { ...flags, onProgress }));
  const { withLagNoted } = await import('../commands/diff/behind-base.js');
  return { report: await withLagNoted(compared, scope.cwd, flags.base), scope };
}

export function diffCommand(): Command {
  const command = new Command('diff')
    .summary('what a change does to each cluster, and its risks')
    .description(
      "Compare the dist/ committed at a Git ref with the working tree's, object by object, charts included. With paths, compare all that their Applications lead to.",
    )
    .argument('[path...]', ROOTS_ARGUMENT);
  return withDiffOptions(command)
    .addOption(formatOption('markdown', 'github'))
    .addHelpText(
      'after',
      examples(
        'stowage diff --base origin/main',
        'stowage diff --base origin/main apps/root.yaml',
        'stowage diff --base HEAD --no-render',
        'stowage diff --base origin/main --format markdown',
      ),
    )
    .action(async (paths: string[], { format, ...flags }: DiffFlags & { format: Format | 'markdown' }) => {
      const { report: review, scope } = await reviewChange(command, paths, flags);
      const report = { ...review, suggestions: acceptCommands(review, reviewArguments(command)) };
      if (format !== 'markdown')
        return finish(
          { ...report, foldsClusters: true, body: (colors) => changesText(report.changes, colors) },
          format,
          scope.cwd,
        );
      const { toMarkdown } = await import('../report/markdown.js');
      process.stdout.write(toMarkdown(report));
      conclude(report);
    });
}
