import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { RepoProps } from '../../../charts/props/settings';
import { toYaml } from '../../../core/yaml-text';
import { name } from '../../../package.json';
import { CDK8S_STAGING } from '../../load/config/cdk8s';
import { createFile } from '../../load/tree/files';
import { jsonText } from './package-file';
import { renovateConfig } from './renovate';
import { SCHEMAS } from './starter';

const COMPILER = { target: 'es2022', module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true };

export const CDK8S_APP = `node node_modules/${name}/bin/stowage.js cdk8s-app`;

/** `entry` is the TypeScript app, if there is to be one. */
export function commonFiles(repo: RepoProps, entry: string | undefined): Record<string, string> {
  return {
    'stowage.yaml': [
      `# yaml-language-server: $schema=${SCHEMAS}/stowage.json`,
      '# The Git repository that Argo CD reads dist/ from.',
      toYaml({ repo }, { sort: false }),
      ...(entry ? [`# The cdk8s app that declares the clusters.\n${toYaml({ entry })}`] : []),
      '# Any key of a cluster file. Each cluster is merged over it.',
      toYaml({ defaults: { argocd: { namespace: 'argocd' } } }),
    ].join('\n'),
    'cdk8s.yaml': [
      'language: typescript',
      `app: ${CDK8S_APP}`,
      '# cdk8s deletes this folder before every run, so it must never be dist/.',
      `output: ${CDK8S_STAGING}\n`,
    ].join('\n'),
    '.gitignore': `node_modules/\n${CDK8S_STAGING}/\ndist/.stowage-*/\n`,
    'renovate.json': renovateConfig(repo.path),
    ...(entry && { 'tsconfig.json': jsonText({ compilerOptions: COMPILER }) }),
  };
}

export function writeMissing(
  folder: string,
  files: Record<string, string>,
): Record<'created' | 'kept', string[]> {
  const kept = Object.keys(files).filter((file) => lstatSync(join(folder, file), { throwIfNoEntry: false }));
  const created = Object.entries(files).filter(([file]) => !kept.includes(file));
  for (const [file, text] of created) createFile(join(folder, file), text);
  return { created: created.map(([file]) => file), kept };
}

/** The keys are what the user may have to do next, and the values say whether that applies. */
export const due = (steps: Record<string, boolean>): string[] =>
  Object.keys(steps).filter((step) => steps[step]);
