import { chartFiles, configMap, under } from '../support/charts';
import { application, clusterSecret, documents } from '../support/manifests';
import { applicationSet, AUTOMATED, folderApp, folders, settings } from './support';

/** Prints its values. */
export const ECHO = chartFiles(
  'echo',
  '1.0.0',
  {
    main: configMap(
      '{{ .Release.Name }}-{{ .Chart.Name }}',
      'a: {{ .Values.a | quote }}\nb: {{ .Values.b | quote }}',
    ),
  },
  { 'values.yaml': { a: 'default', b: 'default' } },
);

function sources(repoURL, charts) {
  const app = (name, path, source?) => ({
    [`apps/${name}.yaml`]: folderApp(name, path, source, { repoURL }),
  });
  const echo = { repoURL: charts, chart: 'echo', targetRevision: '1.0.0' };
  const dependency = { name: 'echo', version: '1.0.0', repository: charts };
  const child = folderApp('{{ .Values.child }}', 'plain', {}, { repoURL });
  return {
    ...app('plain', 'plain'),
    ...app('deep', 'plain', { directory: { recurse: true, include: '*.yaml', exclude: 'sub/no*' } }),
    'plain/top.yaml': settings('top'),
    'plain/other.json': JSON.stringify(settings('json')),
    'plain/notes.txt': 'kind: Secret',
    'plain/skipped.yaml': `# +argocd:skip-file-rendering\n${documents(settings('skipped'))}`,
    'plain/sub/yes.yaml': settings('yes'),
    'plain/sub/no.yaml': settings('no'),

    ...under('echo', ECHO),
    ...app('outside', 'echo', { helm: { valueFiles: ['../values/a.yaml', '/values/b.yaml'] } }),
    ...app('variables', 'echo', {
      helm: {
        parameters: [{ name: 'a', value: '$ARGOCD_APP_NAME' }],
        fileParameters: [{ name: 'b', path: '../values/text' }],
      },
    }),
    ...app('overridden', 'echo', { helm: { valuesObject: { a: 'inline' } } }),
    'echo/.argocd-source-overridden.yaml': { helm: { parameters: [{ name: 'b', value: 'override' }] } },
    'values/a.yaml': { a: 'file' },
    'values/b.yaml': { b: 'file' },
    'values/text': 'text',

    ...app('umbrella', 'umbrella'),
    'umbrella/Chart.yaml': {
      apiVersion: 'v2',
      name: 'umbrella',
      version: '1.0.0',
      dependencies: [dependency],
    },
    'umbrella/values.yaml': { echo: { a: 'umbrella' } },

    'apps/several.yaml': application('several', undefined, {
      ...AUTOMATED,
      destination: { namespace: 'several' },
      sources: [
        { ...echo, helm: { valueFiles: ['$values/values/b.yaml'] } },
        { repoURL, targetRevision: 'main', ref: 'values' },
        { repoURL, targetRevision: 'main', path: 'plain/sub', directory: { include: 'yes.yaml' } },
      ],
    }),

    ...app('built', 'overlay', { kustomize: { namePrefix: 'p-' } }),
    'base/kustomization.yaml': { resources: ['one.yaml'] },
    'base/one.yaml': settings('one', { a: 'base' }),
    'part/kustomization.yaml': {
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      patches: [{ patch: JSON.stringify(settings('one', { b: 'component' })) }],
    },
    'overlay/kustomization.yaml': { resources: ['../base'], components: ['../part'] },
    ...app('inflated', 'inflated'),
    'inflated/kustomization.yaml': {
      helmCharts: [
        {
          name: 'echo',
          repo: charts,
          version: '1.0.0',
          releaseName: 'kept',
          valuesInline: { a: 'kustomize' },
        },
      ],
    },

    ...app('parent', 'parent'),
    ...under('parent', chartFiles('parent', '1.0.0', { child }, { 'values.yaml': { child: 'grandchild' } })),
  };
}

function generators(repoURL) {
  const set = (name, list, made, path, more = {}) => ({
    [`apps/${name}.yaml`]: applicationSet(name, list, made, path, { repoURL, ...more }),
  });
  const values = (a, b = 'none') => ({ source: { helm: { valuesObject: { a, b } } } });
  const list = (...elements) => ({ list: { elements } });
  const files = { git: { repoURL, revision: 'main', files: [{ path: 'teams/*/team.yaml' }] } };
  const go = { goTemplate: true, goTemplateOptions: ['missingkey=error'] };
  return {
    ...set(
      'list',
      [{ ...list({ id: 'a', on: 'yes' }, { id: 'b', on: 'no' }), selector: { matchLabels: { on: 'yes' } } }],
      'list-{{id}}',
      'echo',
      values('{{id}}'),
    ),
    ...set('folders', [folders('teams/*', repoURL)], 'team-{{path.basename}}', 'echo', values('{{path}}')),
    ...set('files', [files], 'file-{{ .path.basename }}', 'echo', {
      ...go,
      ...values('{{ .owner.name | upper }}', '{{ .size }}'),
    }),
    'teams/red/team.yaml': { owner: { name: 'red' }, size: 3 },
    'teams/blue/team.yaml': { owner: { name: 'blue' }, size: 4 },
    ...set(
      'matrix',
      [{ matrix: { generators: [folders('teams/r*', repoURL), list({ id: 'x' }, { id: 'y' })] } }],
      '{{ .path.basename }}-{{ .id }}',
      'echo',
      { ...go, ...values('{{ normalize "A_b" }}') },
    ),
    ...set(
      'merge',
      [
        {
          merge: {
            mergeKeys: ['id'],
            generators: [list({ id: 'm', v: '1' }, { id: 'n', v: '1' }), list({ id: 'n', v: '2' })],
          },
        },
      ],
      'merge-{{id}}',
      'echo',
      values('{{v}}'),
    ),
    ...set('patched', [list({ id: 'p', more: true })], 'patched-{{ .id }}', 'echo', {
      ...go,
      templatePatch: '{{ if .more }}spec: { source: { helm: { releaseName: renamed } } }{{ end }}',
    }),
    ...set('clusters', [{ clusters: {} }], 'on-{{name}}', 'echo', values('{{server}}')),
    'apps/cluster.yaml': clusterSecret(
      'edge',
      { name: 'edge', server: 'https://127.0.0.1:1', config: '{}' },
      { tier: 'edge' },
    ),
  };
}

/** A repository with each kind of source and of generator. `charts` serves ECHO. */
export function everyKind(repoURL, charts) {
  return {
    'root.yaml': folderApp('root', 'apps', {}, { repoURL }),
    ...sources(repoURL, charts),
    ...generators(repoURL),
  };
}

const echoed = (name, a, b = 'default') => ({ [`${name}-echo`]: { a, b } });

/** The data of the ConfigMaps of each Application. test/argocd holds it against a real Argo CD. */
export const CONFIG_MAPS = {
  plain: { top: {}, json: {} },
  deep: { top: {}, yes: {} },
  outside: echoed('outside', 'file', 'file'),
  variables: echoed('variables', 'variables', 'text'),
  overridden: echoed('overridden', 'inline', 'override'),
  umbrella: echoed('umbrella', 'umbrella'),
  several: { ...echoed('several', 'default', 'file'), yes: {} },
  built: { 'p-one': { a: 'base', b: 'component' } },
  inflated: echoed('kept', 'kustomize'),
  grandchild: { top: {}, json: {} },
  'list-a': echoed('list-a', 'a', 'none'),
  'team-red': echoed('team-red', 'teams/red', 'none'),
  'team-blue': echoed('team-blue', 'teams/blue', 'none'),
  'file-red': echoed('file-red', 'RED', '3'),
  'file-blue': echoed('file-blue', 'BLUE', '4'),
  'red-x': echoed('red-x', 'a-b', 'none'),
  'red-y': echoed('red-y', 'a-b', 'none'),
  'merge-m': echoed('merge-m', '1', 'none'),
  'merge-n': echoed('merge-n', '2', 'none'),
  'patched-p': echoed('renamed', 'default'),
  'on-edge': echoed('on-edge', 'https://127.0.0.1:1', 'none'),
  'on-in-cluster': echoed('on-in-cluster', 'https://kubernetes.default.svc', 'none'),
};

export const dataByName = (objects) =>
  Object.fromEntries(
    objects
      .filter(({ kind }) => kind === 'ConfigMap')
      .map(({ metadata, data }) => [metadata.name, data ?? {}]),
  );
