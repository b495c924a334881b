import { under } from '../../support/charts';
import { configMap, echoChart, type Dice } from './case';

/** What the chart repository has. */
export const PUBLISHED = ['1.0.0', '1.1.0', '1.2.0-rc.1', '2.0.0'];

const valuesFile = (dice: Dice, name) =>
  dice.maybe(0.6, 'values file', {
    'a nested key': `map: { x: ${name} }\n`,
    'a null': 'map: { z: null }\na: null\n',
    'a list': `list: [{ name: ${name} }]\n`,
    'a scalar over a map': `map: ${name}\n`,
    'two documents': `a: ${name}\nb: first\n---\nb: second\n`,
    'words of YAML 1.1': 'a: yes\nb: 010\nc: 1e3\nd: 12345678\n',
    'an anchor': `b: &shared { x: ${name} }\nmap: { <<: *shared }\n`,
    'values for a dependency': `echo: { a: ${name}, list: [{ name: own }] }\nglobal: { g: ${name} }\n`,
    'a dependency turned off': 'echo: { enabled: false }\n',
    'a repeated key': `a: first\na: ${name}\n`,
    empty: '',
    'a sequence': '- a\n',
    broken: 'a: [\n',
  }) ?? `a: ${name}\n`;

const set = (name, value, forceString?) => ({ name, value, forceString });

const randomSettings = (dice: Dice) => {
  const parameters = dice.some(dice.pick(0, 3), 'parameter', {
    text: set('a', 'parameter'),
    'a number': set('map.x', '007'),
    'a large number': set('b', '12345678'),
    'a boolean': set('b', 'true'),
    forceString: set('c', 'true', true),
    'forceString for a key that another sets': set('a', '5', true),
    null: set('map.z', 'null'),
    'an index': set('list[1].size', '5'),
    'an index in a dependency': set('echo.list[0].size', '5'),
    'a comma': set('c', 'x,y'),
    'a list in braces': set('list', '{x,y}'),
    'an escaped dot': set('map.example\\.com/key', 'x'),
    'a variable': set('d', '$ARGOCD_APP_NAME in ${ARGOCD_APP_NAMESPACE}, $UNSET$$'),
    'an empty value': set('a', ''),
    'a key below a scalar': set('a.b', 'x'),
    'a broken index': set('list[x]', 'x'),
  });
  const options = dice.some(2, 'helm', {
    values: { values: 'a: inline\nmap: { w: 1 }\n' },
    'values of two documents': { values: 'a: first\n---\nb: second\n' },
    'broken values': { values: 'a: [' },
    valuesObject: { valuesObject: { a: 'object', list: [{ name: 'object' }], big: 12345678 } },
    releaseName: { releaseName: 'named' },
    'an invalid releaseName': { releaseName: 'Not_Valid' },
    namespace: { namespace: 'other' },
    skipCrds: { skipCrds: true },
    skipSchemaValidation: { skipSchemaValidation: true },
  });
  return Object.assign(parameters.length > 0 ? { parameters } : {}, ...options);
};

function randomDependency(dice: Dice) {
  const needs = (fields) => `dependencies: [{ name: echo, ${fields} }]\n`;
  const remote = (version, more = '') => needs(`version: "${version}", repository: "CHARTS"${more}`);
  const vendored = under('app/charts/echo', echoChart('echo', '0.9.0'));
  const lock = `dependencies: [{ name: echo, version: 1.0.0, repository: "CHARTS" }]\ndigest: sha256:${'0'.repeat(64)}\ngenerated: "2024-01-01T00:00:00Z"\n`;
  return dice.maybe<[string, object?]>(0.45, 'dependency', {
    'from a repository': [remote('1.0.0')],
    'by a range': [remote('^1.0.0')],
    'of an absent version': [remote('9.0.0')],
    'with an alias': [remote('1.1.0', ', alias: other')],
    'with a condition': [remote('1.1.0', ', condition: echo.enabled')],
    'beside the chart': [
      needs('version: 1.0.0, repository: "file://../echo"'),
      under('echo', echoChart('echo')),
    ],
    'beside the chart, of another version': [
      needs('version: 2.0.0, repository: "file://../echo"'),
      under('echo', echoChart('echo')),
    ],
    'in charts/': [needs('version: 0.9.0'), vendored],
    'in charts/, of another version': [remote('1.1.0'), vendored],
    'in charts/, and not declared': ['', vendored],
    'with a stale lock': [remote('1.1.0'), { 'app/Chart.lock': lock }],
    'that .helmignore hides': [remote('1.0.0'), { 'app/.helmignore': '*.tgz\n' }],
  });
}

const CRD =
  'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: { name: as.example.com }\n';

export function randomChart(dice: Dice) {
  const [dependencies, dependencyFiles] = randomDependency(dice) ?? [];
  const extras = dice.some(2, 'chart', {
    crds: { 'crds/a.yaml': CRD },
    'a schema': { 'values.schema.json': '{ "properties": { "a": { "const": "chart" } } }' },
    'an ignored template': { '.helmignore': 'extra.yaml\n', 'templates/extra.yaml': configMap('extra') },
    'a template that prints nothing': {
      'templates/none.yaml': '{{ if .Values.absent }}a{{ end }}\n# Nothing.\n',
    },
    'a template without a kind': { 'templates/odd.yaml': 'a: b\n' },
    'a template with a List': {
      'templates/list.yaml':
        'apiVersion: v1\nkind: List\nitems: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: item } }]\n',
    },
    'a linked template': { 'templates/link.yaml': { link: '../linked' }, linked: configMap('linked') },
  });
  const chosen = dice.some(3, 'valueFiles', {
    'in the chart': ['own.yaml', 'app/own.yaml'],
    'above the chart': ['../values/above.yaml', 'values/above.yaml'],
    'from the top': ['/SELF/values/top.yaml', 'values/top.yaml'],
    'with a variable': ['$ARGOCD_APP_NAMESPACE.yaml', 'app/SELF.yaml'],
    'a glob': ['../values/*.yaml', 'values/a.yaml'],
    "the chart's own": ['values.yaml'],
    absent: ['absent.yaml'],
  });
  const helm = {
    ...randomSettings(dice),
    ...(chosen.length > 0 && { valueFiles: chosen.map(([entry]) => entry) }),
    ...(chosen.length > 0 &&
      dice.maybe(0.4, 'helm', { ignoreMissingValueFiles: { ignoreMissingValueFiles: true } })),
    ...dice.maybe(0.1, 'fileParameters', {
      present: { fileParameters: [{ name: 'a', path: 'values.yaml' }] },
      absent: { fileParameters: [{ name: 'a', path: 'absent' }] },
    }),
  };
  const files = {
    ...under('app', Object.assign(echoChart('app', '1.0.0', dependencies), ...extras)),
    ...dependencyFiles,
  };
  for (const [index, [, file]] of chosen.entries()) if (file) files[file] = valuesFile(dice, `file${index}`);
  return { files, source: Object.keys(helm).length > 0 ? { helm } : {} };
}

/** A chart of the chart repository, with a values file from Git. */
export function randomPublishedChart(dice: Dice) {
  const versions = ['1.0.0', '1.x', '~1.0', '*', '>=1.2.0-0 <2.0.0-0', '>1.0.0, <2', '1.1', '3.x'];
  const targetRevision = dice.one(
    'version',
    Object.fromEntries(versions.map((version) => [version, version])),
  );
  const file = dice.maybe(0.25, 'reference', {
    unknown: '$other/SELF/values.yaml',
    'to an absent file': '$git/SELF/absent.yaml',
  });
  const helm = { ...randomSettings(dice), valueFiles: [file ?? '$git/SELF/values.yaml'] };
  return {
    files: { 'values.yaml': valuesFile(dice, 'git'), 'extra/a.yaml': configMap('extra') },
    sources: [
      { repoURL: 'CHARTS', chart: 'echo', targetRevision, helm },
      {
        repoURL: 'REPO',
        ref: 'git',
        ...dice.maybe(0.3, 'reference', { 'with a path': { path: 'SELF/extra' } }),
      },
    ],
  };
}
