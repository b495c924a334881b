import { Command } from 'commander';
import type { RenderOptions } from '../commands/render/run';
import { withProgress } from '../report/progress';
import { treeText } from '../report/render';
import { examples, finish, formatOption, type Format } from './shared';
import { ROOTS_ARGUMENT, scopeFor, withSourceOptions } from './source-options';

export function renderCommand(): Command {
  const command = new Command('render')
    .summary('the tree of Applications, and their objects')
    .description('Follow Applications and ApplicationSets as Argo CD would, and show which of them render.')
    .argument('[path...]', ROOTS_ARGUMENT)
    .option(
      '--output <dir>',
      "write each Application's objects to NAME.yaml here, without the data of Secrets",
    );
  return withSourceOptions(command)
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples('stowage render apps/root.yaml', 'stowage render --offline --output /tmp/objects'),
    )
    .action(async (paths: string[], { format, ...flags }: RenderOptions & { format: Format }) => {
      const { runRender } = await import('../commands/render/run.js');
      const scope = await scopeFor(command, paths);
      const report = await withProgress((onProgress) => runRender(scope, { ...flags, onProgress }));
      finish({ ...report, body: (colors) => treeText(report.tree, colors) }, format, scope.cwd);
    });
}
