import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { surveyKustomization } from '../../src/load/kustomize/survey';
import { chartFiles, under } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { Workspace } from '../support/workspace';
import { jobFor, KUSTOMIZE_NEEDS, settings, TOOLS_PATH } from './support';

const CHART = { ...chartFiles('db', '1.0.0', { main: settings('db') }), 'values.yaml': { a: 1 } };
const FILES = {
  'app/a.yaml': settings('a'),
  'shared/a.yaml': settings('a'),
  'shared/kustomization.yaml': { resources: ['a.yaml'] },
  'shared/values.yaml': { a: 2 },
  'shared/prefix.yaml': {
    apiVersion: 'builtin',
    kind: 'PrefixTransformer',
    metadata: { name: 'prefix' },
    prefix: 'x',
    fieldSpecs: [{ path: 'metadata/name' }],
  },
  'app/values.yaml': { a: 3 },
  'app/inner/kustomization.yaml': { resources: ['../a.yaml'] },
  ...under('app/charts/db', CHART),
  ...under('charts/db', CHART),
};
const chart = (more = {}) => ({ helmCharts: [{ name: 'db', releaseName: 'db', ...more }] });
const SHARED_HOME = { helmGlobals: { chartHome: '../charts' } };

describeWith(KUSTOMIZE_NEEDS, 'the build options that a kustomization needs', () => {
  test.each([
    ['its own file', { resources: ['a.yaml'] }],
    ['a base beside it', { resources: ['../shared'] }],
    ['a file beside it', { resources: ['../shared/a.yaml'] }],
    ['a link to such a file', { resources: ['link.yaml'] }],
    ['a base that reads a file above itself', { resources: ['inner'] }],
    ['a patch beside it', { resources: ['a.yaml'], patches: [{ path: '../shared/a.yaml' }] }],
    [
      "a generator's file beside it",
      { configMapGenerator: [{ name: 'b', files: ['../shared/values.yaml'] }] },
    ],
    ['a transformer beside it', { resources: ['a.yaml'], transformers: ['../shared/prefix.yaml'] }],
    ['a chart', chart()],
    ['values beside it', chart({ valuesFile: '../shared/values.yaml' })],
    ['more values beside it', chart({ additionalValuesFiles: ['../shared/values.yaml'] })],
    ['a chart beside it', { ...chart(), ...SHARED_HOME }],
    ['a chart beside it with values of its own', { ...chart({ valuesFile: 'values.yaml' }), ...SHARED_HOME }],
    [
      'a chart beside it whose values are replaced',
      { ...chart({ valuesInline: { a: 4 }, valuesMerge: 'replace' }), ...SHARED_HOME },
    ],
  ])('are those that Kustomize asks for: %s', (_, kustomization) => {
    const repo = new Workspace({ ...FILES, 'app/kustomization.yaml': kustomization });
    symlinkSync('../shared/a.yaml', repo.path('app/link.yaml'));
    const builds = (flags) =>
      spawnSync(tool('kustomize')!, ['build', repo.path('app'), ...flags], { env: { PATH: TOOLS_PATH } })
        .status === 0;
    const options = surveyKustomization(jobFor(repo)).requirements.map(({ value }) => value);
    expect(builds(options)).toBe(true);
    expect(options.filter((option) => builds(options.filter((other) => other !== option)))).toEqual([]);
  });
});
