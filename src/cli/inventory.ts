import { Argument } from 'commander';
import type { InventoryOptions } from '../commands/inventory/run';
import { findingsMarkdown } from '../report/findings-markdown';
import { withProgress } from '../report/progress';
import { HELM_OPTIONS, option, repeated } from './options';
import { FOR_PATHS, ROOTS, scopeFor } from './review';
import type { Subcommand } from './subcommand';

export const inventory: Subcommand<InventoryOptions> = {
  name: 'inventory',
  summary: 'all data, and what protects it',
  description:
    'List the data that Git declares, the backups that it declares for each, and what a cluster that is rebuilt from Git gets back.',
  argument: new Argument('[path...]', ROOTS),
  options: [
    option(
      '--cluster <name>',
      'only this generated cluster, or destination of the roots; may be repeated',
      repeated,
    ),
    option('--context <name>', 'add the last successful backups that this cluster records; only reads'),
    option('--kubeconfig <file>', 'with --context: the kubeconfig to use'),
    ...FOR_PATHS,
    ...HELM_OPTIONS,
  ],
  formats: ['markdown', 'html', 'github'],
  failed: (report) => ({
    ...report,
    markdown: () => findingsMarkdown('inventory', report),
    html: async () => (await import('../report/html/index.js')).inventoryPage(report),
  }),
  examples: [
    'stowage inventory',
    'stowage inventory apps/root.yaml --format markdown',
    'stowage inventory --cluster homelab --context homelab',
  ],
  async run(flags, command) {
    if (flags.kubeconfig !== undefined && flags.context === undefined)
      command.error('error: --kubeconfig needs --context; the current context is never assumed');
    const scope = await scopeFor(command, command.args);
    const { runInventory } = await import('../commands/inventory/run.js');
    const { inventoryMarkdown } = await import('../report/inventory-markdown.js');
    const { inventoryText } = await import('../report/inventory-text.js');
    const { inventoryNotices } = await import('../report/inventory-words.js');
    const report = await withProgress((onProgress) => runInventory(scope, { ...flags, onProgress }));
    return {
      ...report,
      root: scope.cwd,
      body: (colors) => inventoryText(report.data, colors),
      markdown: () => inventoryMarkdown(report),
      html: async () => (await import('../report/html/index.js')).inventoryPage(report, report.data),
      notices: inventoryNotices(report.data.datasets),
      hidesTally: report.findings.length + report.waived.length === 0,
    };
  },
};
