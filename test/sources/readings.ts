import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { chartFiles, under } from '../support/charts';
import { application, documents, LOCAL } from '../support/manifests';
import { settings } from './support';

/*
 * Sources that Argo CD reads in an unexpected way, or refuses. The same rows are put to Stowage and to a real Argo CD.
 * A row is [name, the files of its folder, its source or sources, what comes of it, more of its spec]. What comes of it is
 * the names of its ConfigMaps, or a pattern for Stowage's error. SELF stands for its folder.
 */

const A = { 'a.yaml': settings('a') };
const KUSTOMIZED = { ...A, 'b.yaml': settings('b'), 'kustomization.yaml': { resources: ['a.yaml'] } };
const HOOK = { 'argocd.argoproj.io/hook': 'PreSync' };
const RECURSE = { directory: { recurse: true } };
const VALUES = { helm: { valueFiles: ['$values/SELF/values.yaml'] } };
const REF = { path: undefined, ref: 'values' };

const unnamed = (metadata = {}) => ({ ...settings(''), metadata });
const list = (kind, items) => ({ apiVersion: 'v1', kind, items });
const chart = (...objects) =>
  chartFiles('a', '1.0.0', { a: documents(settings('a'), ...objects) }, { 'values.yaml': { a: 1 } });
const link = (target) => ({ linkTo: target });

export const READINGS = [
  [
    'empty-documents',
    { 'a.yaml': `---\n# none\n---\nnull\n---\n${documents(settings('a'))}---\n` },
    {},
    ['a'],
  ],
  ['unrelated-yaml', { ...A, 'values.yaml': { replicas: 2 } }, {}, ['a']],
  ['no-kind-after-object', { 'a.yaml': documents(settings('a'), { replicas: 2 }) }, {}, /has no kind/],
  ['no-kind-before-object', { 'a.yaml': documents({ replicas: 2 }, settings('a')) }, {}, /has no kind/],
  ['no-name', { 'a.yaml': documents(settings('a'), unnamed()) }, {}, /ConfigMap has no name/],
  ['numeric-name', { ...A, 'b.yaml': settings(1) }, {}, /is not a string/],
  ['no-api-version', { ...A, 'b.yaml': { kind: 'ConfigMap', metadata: { name: 'b' } } }, {}, /no apiVersion/],
  ['json', { 'a.json': JSON.stringify(settings('a')) }, {}, ['a']],
  ['json-without-kind', { ...A, 'package.json': '{ "name": "a" }' }, {}, /package.json.*has no kind/],
  ['json-excluded', { ...A, 'package.json': '{}' }, { directory: { exclude: '*.json' } }, ['a']],
  ['json-empty', { ...A, 'b.json': '' }, {}, /not valid JSON/],
  ['json-that-is-yaml', { 'a.json': settings('a') }, {}, /not valid JSON/],
  ['list', { 'a.yaml': list('List', [settings('a'), settings('b')]) }, {}, ['a', 'b']],
  ['list-of-null', { ...A, 'b.yaml': list('ConfigMapList', null) }, {}, ['a']],
  ['list-in-list', { 'a.yaml': list('List', [list('List', [settings('a')])]) }, {}, /List has no name/],
  [
    'list-item-without-kind',
    { 'a.yaml': list('ConfigMapList', [{ metadata: { name: 'a' } }]) },
    {},
    /no kind/,
  ],
  ['generated-hook', { ...A, 'b.yaml': unnamed({ generateName: 'b-', annotations: HOOK }) }, {}, ['a']],
  ['nameless-hook', { ...A, 'b.yaml': unnamed({ annotations: HOOK }) }, {}, ['a']],
  ['generated-object', { ...A, 'b.yaml': unnamed({ generateName: 'b-' }) }, {}, /generateName/],
  ['chart-without-kind', chart({ apiVersion: 'v1' }), {}, /has no kind.*templates\/a.yaml/],
  ['chart-without-name', chart(unnamed()), {}, /has no name/],
  ['chart-with-test', chart(unnamed({ annotations: { 'helm.sh/hook': 'test' } })), {}, ['a']],

  ['kustomization', KUSTOMIZED, { directory: { recurse: false } }, ['a']],
  ['kustomization-without-kind', KUSTOMIZED, RECURSE, ['a', 'b']],
  [
    'kustomization-as-object',
    { ...A, 'kustomization.yaml': { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' } },
    RECURSE,
    /Kustomization is applied as an object/,
  ],
  ['name-like-chart', { 'HelmChart.yaml': settings('a') }, {}, /name of .*HelmChart.yaml/],
  ['name-like-chart-recursed', { 'HelmChart.yaml': settings('a') }, RECURSE, ['a']],
  ['name-before-kustomization', { ...KUSTOMIZED, 'HelmChart.yaml': settings('c') }, {}, ['a']],
  ['name-after-kustomization', { ...KUSTOMIZED, 'myChart.yaml': settings('c') }, {}, /myChart.yaml/],
  ['two-tools', chart(), { helm: { releaseName: 'a' }, ...RECURSE }, /helm and directory/],
  ['blank-second-tool', chart(), { helm: { releaseName: 'a' }, directory: { recurse: false } }, ['a']],
  ['blank-tool-in-sources', chart(), [{ helm: { releaseName: 'a' }, directory: {} }], /helm and directory/],

  ['no-path', A, { path: undefined }, /no path or chart/],
  ['no-path-in-sources', A, [{}, { path: undefined }], /no path, chart or ref/],
  ['absolute-path', A, { path: '/SELF' }, /is absolute/],
  ['path-outside', A, { path: '../SELF' }, /leads out/],
  ['path-with-detour', A, { path: './SELF/../SELF/' }, ['a']],
  ['path-of-file', A, { path: 'SELF/a.yaml' }, /is a file/],
  ['path-of-link', { ...under('real', KUSTOMIZED), link: link('real') }, { path: 'SELF/link' }, []],
  ['path-through-link', { ...under('real/in', A), link: link('real') }, { path: 'SELF/link/in' }, ['a']],
  [
    'path-of-link-with-tool',
    { ...under('real', chart()), link: link('real') },
    { path: 'SELF/link', helm: { releaseName: 'a' } },
    ['a'],
  ],
  ['dangling-link', { ...A, 'b.yaml': link('gone.yaml') }, {}, ['a']],
  ['chart-without-version', {}, { path: undefined, chart: 'a', targetRevision: '' }, /no targetRevision/],
  ['ref', chart(), [VALUES, REF], ['a']],
  ['ref-unknown', chart(), [VALUES, { ...REF, ref: 'other' }], /no source has that ref/],
  ['ref-twice', chart(), [VALUES, REF, REF], /Two sources have the ref/],
  ['ref-with-dot', A, [{}, { ...REF, ref: 'my.values' }], /cannot be the ref/],
  ['ref-at-head', chart(), [VALUES, { ...REF, targetRevision: 'HEAD' }], ['a']],
  ['ref-at-other-commit', chart(), [VALUES, { ...REF, targetRevision: 'v1.0.0' }], /two commits/],
  ['name-and-server', A, {}, /both a name and a server/, { destination: { name: 'in-cluster' } }],
  ['no-cluster', A, {}, /neither a name nor a server/, { destination: { server: '' } }],

  ['range', {}, { path: 'tagged', targetRevision: '1.x' }, ['v1.1']],
  ['range-with-exception', {}, { path: 'tagged', targetRevision: '>=1, !=1.1.0, <2' }, ['v1.0.0']],
  ['range-with-prefix', {}, { path: 'tagged', targetRevision: '*', tagPrefix: 'prod/' }, ['prod-1.0.5']],
  [
    'version-with-prefix',
    {},
    { path: 'tagged', targetRevision: '1.0.5', tagPrefix: 'prod/' },
    ['prod-1.0.5'],
  ],
  ['branch-with-prefix', A, { tagPrefix: 'prod/' }, ['a']],
  ['range-without-tag', {}, { path: 'tagged', targetRevision: '3.x' }, /no tag in the range 3.x/],
  ['missing-tag', {}, { path: 'tagged', targetRevision: 'v9.0.0' }, /no branch or tag v9.0.0/],
] as const;

/** Commits the folders and tags of all rows, and gives their Applications. */
export function writeReadings(workspace, repoURL) {
  for (const tag of ['v1.0.0', 'v1.1', 'v1.2.0-rc.1', 'prod/1.0.5', 'v2.0.0'])
    workspace
      .write({ 'tagged/a.yaml': settings(tag.replace('/', '-')) })
      .commit()
      .git('tag', tag);
  const applications = READINGS.map(([name, files, source, , spec = {}]) => {
    for (const [path, content] of Object.entries<{ linkTo?: string }>(under(name, files))) {
      mkdirSync(dirname(workspace.path(path)), { recursive: true });
      if (content.linkTo) symlinkSync(content.linkTo, workspace.path(path));
      else workspace.write({ [path]: content });
    }
    const complete = (fields) =>
      JSON.parse(
        JSON.stringify({ repoURL, targetRevision: 'main', path: name, ...fields }).replaceAll('SELF', name),
      );
    return application(name, undefined, {
      ...(Array.isArray(source) ? { sources: source.map(complete) } : { source: complete(source) }),
      destination: { server: LOCAL, namespace: name, ...(spec as { destination?: object }).destination },
      syncPolicy: { automated: {}, syncOptions: ['CreateNamespace=true'], retry: { limit: 0 } },
    });
  });
  workspace.write({ 'applications.yaml': documents(...applications) });
  return applications;
}
