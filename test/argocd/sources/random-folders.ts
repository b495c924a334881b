import { under } from '../../support/charts';
import { configMap, echoChart, type Dice } from './case';

const json = (name) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

function yamlFile(dice: Dice, name) {
  const plain = configMap(name);
  const item = json(`${name}-item`);
  const odd = dice.maybe(0.5, 'document', {
    'two of them': `${plain}---\n${configMap(`${name}-second`)}`,
    'empty ones around it': `---\n# Nothing.\n---\n${plain}---\n`,
    'none at all': '',
    'an end marker': `${plain}...\n---\n${configMap(`${name}-second`)}`,
    'a comment after the separator': `${plain}--- # Next.\n${configMap(`${name}-second`)}`,
    'the same object twice': `${plain}---\n${configMap(name, '{ a: last }')}`,
    'a List': `apiVersion: v1\nkind: List\nitems: [${item}]\n`,
    'an empty List': 'apiVersion: v1\nkind: List\nitems: []\n',
    'a ConfigMapList': `apiVersion: v1\nkind: ConfigMapList\nitems: [${item}]\n`,
    'no kind': plain.replace('kind: ConfigMap\n', ''),
    'no apiVersion': plain.replace('apiVersion: v1\n', ''),
    'no name': plain.replace(/name: \S+/, 'labels: { a: b }'),
    'values of a chart': 'replicas: 2\n',
    'values after an object': `${plain}---\nreplicas: 2\n`,
    'a sequence': '- a\n- b\n',
    'broken, and like a manifest': `${plain}  broken: [\n`,
    'broken, and unlike a manifest': 'a: [\n',
    'a repeated key': `${plain}data: { a: last }\n`,
    'an anchor': plain.replace(' }', ', labels: &shared { c: d } }').replace('a: b', '<<: *shared, a: b'),
    'a byte order mark': `\uFEFF${plain}`,
    'Windows line ends': `${plain}---\n${configMap(`${name}-second`)}`.replaceAll('\n', '\r\n'),
    'the mark that skips it': `# +argocd:skip-file-rendering\n${plain}`,
    'a namespace of its own': plain.replace(' }', ', namespace: other }'),
    'JSON in a YAML file': json(name),
  });
  return odd ?? plain;
}

const jsonFile = (dice: Dice, name) =>
  dice.maybe(0.4, 'JSON', {
    'no kind': '{ "name": "package" }',
    'an array': `[${json(name)}]`,
    'two objects': `${json(name)}\n${json(`${name}-second`)}`,
    broken: json(name).slice(0, -1),
    empty: '',
  }) ?? json(name);

const FILE_NAMES =
  'b.yml c.json D.YAML .e.yaml f.txt sub/g.yaml sub/deep/h.yaml sub/i.json .dot/j.yaml k.yaml';

export function randomDirectory(dice: Dice) {
  const others = dice.some(4, 'file', Object.fromEntries(FILE_NAMES.split(' ').map((name) => [name, name])));
  const entries = ['a.yaml', ...others].map((file, index) => [
    `app/${file}`,
    (file.endsWith('.json') ? jsonFile : yamlFile)(dice, `file-${index}`),
  ]);
  const beside = { 'shared/linked.yaml': configMap('linked') };
  const links = dice.maybe(0.25, 'link', {
    'to a file': { ...beside, 'app/link.yaml': { link: '../shared/linked.yaml' } },
    'to a link': { ...beside, 'app/link.yaml': { link: '../hop' }, hop: { link: 'shared/linked.yaml' } },
    'to a folder': { ...beside, 'app/link': { link: '../shared' } },
    'to a folder, named like a file': { ...beside, 'app/link.yaml': { link: '../shared' } },
    'to nothing': { 'app/link.yaml': { link: 'absent.yaml' } },
  });
  const patterns = ['*.yaml', 'sub/*', '{a.yaml,*.json}', '**/*.yaml', 'sub', '[a-c].*', './a.yaml'];
  const globs = Object.fromEntries(patterns.map((pattern) => [pattern, pattern]));
  const directory = {
    recurse: dice.maybe(0.5, 'recurse', { on: true }) ?? dice.maybe(0.2, 'recurse', { off: false }),
    include: dice.maybe(0.25, 'include', globs),
    exclude: dice.maybe(0.25, 'exclude', globs),
  };
  return {
    files: { ...Object.fromEntries(entries), ...links },
    source: Object.values(directory).some((value) => value !== undefined) ? { directory } : {},
  };
}

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
`;
const patchOf = (value) => ({
  target: { kind: 'ConfigMap' },
  patch: `[{ "op": "add", "path": "/data/patched", "value": "${value}" }]`,
});

export function randomOverlay(dice: Dice) {
  const parts = dice.some(3, 'kustomization', {
    namePrefix: ['namePrefix: own-'],
    namespace: ['namespace: own'],
    labels: ['labels: [{ pairs: { tier: own } }]'],
    commonLabels: ['commonLabels: { team: own }'],
    images: ['images: [{ name: web, newName: mirror/web, newTag: "2" }]'],
    patches: [`patches: [${JSON.stringify(patchOf('own'))}]`],
    'a generator': ['configMapGenerator: [{ name: made, envs: [a.env] }]', { 'app/a.env': 'A=1\n' }],
    'a file above it': ['secretGenerator: [{ name: made, files: [../above] }]', { above: 'text' }],
    'an unknown key': ['resource: []'],
  });
  const resource = dice.maybe(0.3, 'resource', {
    'a file': ['own.yaml', { 'app/own.yaml': configMap('own') }],
    'one that is absent': ['absent.yaml'],
    'one that the base has too': ['own.yaml', { 'app/own.yaml': configMap('base') }],
    'a link to a folder': [
      'link',
      {
        'app/link': { link: '../more' },
        'more/kustomization.yaml': 'resources: [a.yaml]\n',
        'more/a.yaml': configMap('more'),
      },
    ],
    'a link to a file above it': [
      'own.yaml',
      { 'app/own.yaml': { link: '../a.yaml' }, 'a.yaml': configMap('more') },
    ],
  });
  const options = dice.some(3, 'kustomize', {
    namePrefix: { namePrefix: 'app-' },
    nameSuffix: { nameSuffix: '-app' },
    namespace: { namespace: 'app' },
    'an image tag': { images: ['web:3'] },
    'an image name': { images: ['web=other/web'] },
    replicas: { replicas: [{ name: 'web', count: 3 }] },
    'replicas of nothing': { replicas: [{ name: 'absent', count: 3 }] },
    commonLabels: { commonLabels: { team: 'app' } },
    forceCommonLabels: { commonLabels: { team: 'app' }, forceCommonLabels: true },
    labelWithoutSelector: { commonLabels: { zone: '$ARGOCD_APP_NAME' }, labelWithoutSelector: true },
    commonAnnotations: { commonAnnotations: { by: '$ARGOCD_APP_NAME' } },
    commonAnnotationsEnvsubst: {
      commonAnnotations: { by: '$ARGOCD_APP_NAME' },
      commonAnnotationsEnvsubst: true,
    },
    patches: { patches: [patchOf('app')] },
    components: { components: ['../part'] },
    'an absent component': { components: ['../absent'] },
    ignoreMissingComponents: { components: ['../absent', '../part'], ignoreMissingComponents: true },
  });
  const name = dice.maybe(0.2, 'kustomization', { yml: 'kustomization.yml', capital: 'Kustomization' });
  const lines = [`resources: [../base${resource ? `, ${resource[0]}` : ''}]`, ...parts.map(([line]) => line)];
  const part = `apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: { part: added }\n`;
  const files = {
    [`app/${name ?? 'kustomization.yaml'}`]: `${lines.join('\n')}\n`,
    'base/kustomization.yaml': 'resources: [all.yaml]\n',
    'base/all.yaml': `${configMap('base')}---\n${DEPLOYMENT}`,
    ...(JSON.stringify(options).includes('../part') && { 'part/kustomization.yaml': part }),
  };
  return {
    files: Object.assign(files, resource?.[1], ...parts.map(([, more]) => more)),
    source: options.length > 0 ? { kustomize: Object.assign({}, ...options) } : {},
  };
}

/** Files and settings that may make Argo CD take another tool, or another folder. */
export function randomTwist(dice: Dice) {
  const override = (text, suffix = '') => ({ files: { [`app/.argocd-source${suffix}.yaml`]: text } });
  const extra = { 'app/extra.yaml': configMap('extra') };
  return dice.maybe<{ files?: object; source?: object; isAlone?: boolean }>(0.35, 'twist', {
    'a chart in the folder': { files: under('app', echoChart('found')) },
    'a chart below the folder': { files: under('app/sub', echoChart('found')) },
    'a file whose name ends in Chart.yaml': { files: { 'app/HelmChart.yaml': configMap('helm-chart') } },
    'a kustomization in the folder': {
      files: { ...extra, 'app/kustomization.yaml': 'resources: [extra.yaml]\n' },
    },
    'empty Helm settings': { source: { helm: {} } },
    'a release name': { source: { helm: { releaseName: 'named' } } },
    'empty Kustomize settings': { source: { kustomize: {} } },
    'a name prefix': { source: { kustomize: { namePrefix: 'twist-' } } },
    recurse: { source: { directory: { recurse: true } } },
    'recurse turned off': { source: { directory: { recurse: false } } },
    'an override for Helm': override('helm: { parameters: [{ name: a, value: override }] }\n'),
    'an override for Kustomize': override('kustomize: { nameSuffix: -override }\n', '-SELF'),
    'an override for another Application': override('kustomize: { nameSuffix: -override }\n', '-other'),
    'a broken override': override('helm: [\n'),
    'a path with dots and slashes': { source: { path: './SELF/../SELF/app/' } },
    'an absolute path': { source: { path: '/SELF/app' } },
    'an absent path': { source: { path: 'SELF/absent' } },
    'a path to a file': { files: extra, source: { path: 'SELF/app/extra.yaml' } },
    'no path': { source: { path: undefined }, isAlone: true },
    'a path that is a link': { files: { link: { link: 'app' } }, source: { path: 'SELF/link' } },
    'a path through a link': { files: { link: { link: '.' } }, source: { path: 'SELF/link/app' } },
    'a link out of the repository': { files: { link: { link: '../../outside' } }, isAlone: true },
  });
}
