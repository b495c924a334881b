import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RepoProps } from '../../../charts/props/settings';
import { toYaml } from '../../../core/yaml-text';
import { name } from '../../../package.json';
import { jsonText, packageRoot } from './package-file';
import { renovateConfig } from './renovate';
import { SCHEMAS } from './starter';

const COMPILER = { target: 'es2022', module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true };

/** The files that every repository gets, whatever its clusters. */
export function commonFiles(repo: RepoProps, typescript: boolean): Record<string, string> {
  const workflow = readFileSync(join(packageRoot(), 'templates/workflow.yaml'), 'utf8');

  return {
    'stowage.yaml': [
      `# yaml-language-server: $schema=${SCHEMAS}/stowage.json`,
      '# The Git repository that Argo CD reads dist/ from.',
      toYaml({ repo }, { sort: false }),
      typescript ? '# The cdk8s app that declares the clusters.\nentry: main.ts\n' : '',
      '# Any key of a cluster file. Each cluster is merged over it.',
      toYaml({ defaults: { argocd: { namespace: 'argocd' } } }),
    ]
      .filter(Boolean)
      .join('\n'),
    'cdk8s.yaml': [
      'language: typescript',
      `app: node node_modules/${name}/bin/stowage.js cdk8s-app`,
      '# cdk8s deletes this folder before every run, so it must never be dist/.',
      'output: .cdk8s-staging\n',
    ].join('\n'),
    '.gitignore': 'node_modules/\n.cdk8s-staging/\ndist/.stowage-*/\n',
    '.github/workflows/stowage.yaml': workflow.replace('working-directory: .\n', () =>
      toYaml({ 'working-directory': repo.path ?? '.' }),
    ),
    'renovate.json': renovateConfig(repo.path),
    ...(typescript && { 'tsconfig.json': jsonText({ compilerOptions: COMPILER }) }),
  };
}
