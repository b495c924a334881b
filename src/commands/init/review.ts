import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { Failure } from '../../../core/errors';
import { toYaml } from '../../../core/yaml-text';
import { toPosix } from '../../load/tree/files';
import { packageRoot } from './package-file';

/** The steps of a generated repository that come before the review, and need its package.json and its dist/. */
const GENERATOR_STEPS = /^ {8}run: npm ci\n[^]*?(?=^ {6}- name: The change loses no data)/m;

function workflowOf(spec: string, path = '.'): string {
  const install = [
    '        env:',
    `          ${toYaml({ STOWAGE: spec }).trimEnd()}`,
    '        # The runner brings Kustomize.',
    '        run: npm install --global "$STOWAGE"\n',
  ];
  return readFileSync(join(packageRoot(), 'templates/workflow.yaml'), 'utf8')
    .replace('working-directory: .\n', () => toYaml({ 'working-directory': path }))
    .replace(GENERATOR_STEPS, () => install.join('\n'))
    .replace('npx --no stowage diff', 'stowage diff');
}

/** All that a repository needs to have its pull requests reviewed where it lies. */
export function reviewFiles(
  folder: string,
  paths: readonly string[],
  spec: string,
  path?: string,
): Record<string, string> {
  const roots = paths.map((root) => toPosix(normalize(root)).replace(/(?<=.)\/$/, ''));
  const missing = roots.find((root) => isAbsolute(root) || !existsSync(join(folder, root)));
  if (missing !== undefined)
    throw new Failure(
      `${missing} is not a path in ${folder}.`,
      'Name the files or folders that hold the root Applications.',
    );
  return {
    'stowage.yaml': `# The files or folders that hold the root Applications or ApplicationSets.\n${toYaml({ roots })}`,
    '.github/workflows/stowage.yaml': workflowOf(spec, path),
  };
}
