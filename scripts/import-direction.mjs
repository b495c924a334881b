import { statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/**
 * Every folder, from the bottom up. One imports only from those before it, so no two can form a cycle. A folder that is
 * not listed takes the place of its parent's `*`, where it may not import its siblings.
 */
const ORDER = [
  ...['core', 'core/kubernetes', 'core/kubernetes/api', 'core/argocd', 'core/fate', 'core/model'],
  ...[
    'imports',
    'charts/props',
    'systems/common',
    'systems/crunchy-postgres',
    'systems/*',
    'systems',
    'charts/drivers',
    'charts/patches',
    'charts/plan',
    'charts/validation',
    'charts/objects',
    'charts',
  ],
  ...['tree', 'yaml', 'config', 'manifests', 'helm', 'kustomize', 'appsets', 'sources', 'live'].map(
    (folder) => `src/load/${folder}`,
  ),
  ...[
    'src/rules/drivers',
    'src/rules/data',
    'src/rules/containers',
    'src/rules/versions',
    'src/rules/mounts',
    'src/rules/schemas',
    'src/rules/argocd',
    'src/rules/*',
    'src/rules/backups',
    'src/rules',
  ],
  'src/generate',
  'src/review/history',
  'src/review',
  'src/edit',
  'src/move',
  'src/move/*',
  ...['src/commands', 'src/commands/synth', 'src/commands/lock', 'src/commands/*'],
  ...['src/report/digest', 'src/report', 'src/report/html', 'src/cli', 'src'],
];

/** Where the order alone would allow too much. */
const ONLY = { 'src/rules': /^(core|systems|charts\/drivers|src\/rules)/, src: /^(?!imports)/ };

function rankOf(folder) {
  return ORDER.includes(folder) ? ORDER.indexOf(folder) : ORDER.indexOf(`${dirname(folder)}/*`);
}

export const direction = {
  create(context) {
    const folderOf = (file) => {
      const path = relative(context.cwd, file).replaceAll(sep, '/');
      return statSync(file, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path);
    };
    const from = folderOf(context.filename);
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.') || source.value.endsWith('.json')) return;
      const to = folderOf(join(dirname(context.filename), source.value));
      const isLimited = Object.entries(ONLY).some(
        ([top, allowed]) => from.startsWith(top) && !allowed.test(to),
      );
      if (to === from || (!isLimited && rankOf(to) >= 0 && rankOf(to) < rankOf(from))) return;
      context.report({
        node: source,
        message: `${from} may not import ${to}. scripts/import-direction.mjs has the order.`,
      });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
