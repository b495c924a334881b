import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../core/yaml-text';
import { writeTree } from '../src/load/tree/files';
import { writeFleet } from './fleet';
import { commitAll, goal, measure, SCRATCH, STOWAGE, type Job } from './measure';
import { synthesizeIn } from './synth';

type Files = Record<string, object | string>;

/** One way in which the input can grow. With `edit`, the files are committed first, and the command is `diff`. */
interface Dimension {
  readonly size: number;
  readonly command: 'synth' | 'check' | 'diff';
  readonly code?: number;
  files(size: number): Files;
  edit?(size: number): Files;
}

const REPO = 'https://git.example.com/bench.git';
const times = <T>(size: number, make: (index: number) => T): T[] =>
  Array.from({ length: size }, (_, index) => make(index));
const named = (size: number, make: (index: number) => unknown): object =>
  Object.fromEntries(times(size, (index) => [`key${index}`, make(index)]));
const cluster = (components: object, more = {}): Files => ({ 'clusters/test.yaml': { components, ...more } });
const object = (kind: string, name: string, more = {}, apiVersion = 'v1'): object => ({
  apiVersion,
  kind,
  metadata: { name },
  ...more,
});

const CHART: Files = {
  'charts/app-1.0.0/Chart.yaml': { apiVersion: 'v2', name: 'app', version: '1.0.0' },
  'charts/app-1.0.0/values.yaml': { printed: {}, switches: {} },
  'charts/app-1.0.0/templates/all.yaml': `apiVersion: v1
kind: ConfigMap
metadata: { name: app }
data:
{{- range $key, $value := .Values.printed }}
  {{ $key }}: {{ $value | quote }}
{{- end }}
{{- range $key, $isOn := .Values.switches }}{{ if $isOn }}
  on-{{ $key }}: "yes"
{{- end }}{{ end }}
`,
};
const withValues = (values: object): Files => ({
  ...CHART,
  ...cluster({
    app: {
      type: 'helm',
      version: '1.0.0',
      source: { repo: 'https://charts.example.com', chart: 'app' },
      values,
    },
  }),
});
const classes = (size: number, given: object): Files =>
  cluster({ disks: { type: 'static', storageClasses: named(size, () => given) } });
const manifests = (objects: object[]): Files => cluster({ own: { type: 'manifests', objects } });
const claims = (size: number, more: object): Files =>
  manifests(
    times(size, (index) =>
      object('PersistentVolumeClaim', `claim${index}`, { spec: { storageClassName: '', ...more } }),
    ),
  );

function crdWithObject(index: number): object[] {
  const group = `g${index}.example.com`;
  const schema = {
    openAPIV3Schema: {
      type: 'object',
      properties: { spec: { type: 'object', properties: { size: { type: 'integer' } } } },
    },
  };
  const spec = {
    group,
    scope: 'Namespaced',
    names: { kind: 'Pool', plural: 'pools' },
    versions: [{ name: 'v1', served: true, storage: true, schema }],
  };
  return [
    object('CustomResourceDefinition', `pools.${group}`, { spec }, 'apiextensions.k8s.io/v1'),
    object('Pool', `pool${index}`, { spec: { size: 1 } }, `${group}/v1`),
  ];
}

function set(size: number, value: string, spec = {}): Files {
  const template = {
    metadata: { name: '{{path.basename}}' },
    spec: {
      project: 'default',
      source: { repoURL: REPO, path: '{{path}}' },
      destination: { name: 'in-cluster', namespace: '{{path.basename}}' },
      ...spec,
    },
  };
  const generators = [{ git: { repoURL: REPO, revision: 'HEAD', directories: [{ path: 'apps/*' }] } }];
  return {
    'stowage.yaml': { roots: ['set.yaml'] },
    'set.yaml': object('ApplicationSet', 'all', { spec: { generators, template } }, 'argoproj.io/v1alpha1'),
    ...Object.fromEntries(
      times(size, (index) => [`apps/app${index}/a.yaml`, object('ConfigMap', 'a', { data: { value } })]),
    ),
  };
}

const DIMENSIONS: Readonly<Record<string, Dimension>> = {
  'live values': {
    size: 1000,
    command: 'check',
    files: (size) => withValues({ printed: named(size, (index) => `v${index}`) }),
  },
  'dead values': {
    size: 1000,
    command: 'check',
    code: 1,
    files: (size) => withValues(named(size, (index) => `v${index}`)),
  },
  switches: {
    size: 100,
    command: 'check',
    files: (size) => withValues({ switches: named(size, () => true) }),
  },
  'unknown keys': {
    size: 1600,
    command: 'synth',
    code: 1,
    files: (size) =>
      cluster(
        {},
        named(size, () => 1),
      ),
  },
  'changed classes': {
    size: 400,
    command: 'diff',
    code: 1,
    files: (size) => classes(size, {}),
    edit: (size) => classes(size, { reclaimPolicy: 'Delete' }),
  },
  layers: {
    size: 100,
    command: 'synth',
    files: (size) => ({
      ...cluster({}, { extends: times(size, (index) => `layers/${index}.yaml`) }),
      ...Object.fromEntries(
        times(size, (index) => [`layers/${index}.yaml`, { namespaces: { [`n${index}`]: {} } }]),
      ),
    }),
  },
  'changed claims': {
    size: 400,
    command: 'diff',
    code: 1,
    files: (size) => claims(size, {}),
    edit: (size) => claims(size, { volumeMode: 'Block' }),
  },
  CRDs: { size: 100, command: 'check', files: (size) => manifests(times(size, crdWithObject).flat()) },
  waivers: {
    size: 400,
    command: 'synth',
    files: (size) =>
      cluster(
        { disks: { type: 'static', storageClasses: named(size, () => ({ allowVolumeExpansion: true })) } },
        {
          allow: times(size, (index) => ({
            rule: 'expansion-unsupported',
            target: `StorageClass/key${index}`,
            reason: 'Known.',
          })),
        },
      ),
  },
  'Applications of a set': { size: 200, command: 'check', files: (size) => set(size, 'a') },
  'changed Applications': {
    size: 200,
    command: 'diff',
    files: (size) => set(size, 'a'),
    edit: (size) => set(size, 'b'),
  },
  'Applications whose spec and files change': {
    size: 200,
    command: 'diff',
    files: (size) => set(size, 'a', { syncPolicy: { automated: {} } }),
    edit: (size) => set(size, 'b', { syncPolicy: { automated: { selfHeal: true } } }),
  },
};

function jobOf(name: string, dimension: Dimension, size: number): Job {
  const cwd = join(SCRATCH, `${name.replaceAll(' ', '-')}-${size}`);
  const write = (files: Files): void => {
    writeTree(
      cwd,
      Object.entries(files).map(([path, content]) => [
        path,
        typeof content === 'string' ? content : toYaml(content),
      ]),
    );
    if (dimension.edit && 'clusters/test.yaml' in files) synthesizeIn(cwd);
  };
  write({ 'stowage.yaml': { repo: { url: REPO } }, ...dimension.files(size) });
  if (dimension.edit) {
    commitAll(cwd);
    write(dimension.edit(size));
  }
  const { command, code } = dimension;
  const flags = [
    ...(command === 'diff' ? ['--base', 'HEAD'] : []),
    ...(command === 'synth' ? [] : ['--charts', 'charts', '--cache-dir', '.git/cache']),
  ];
  return {
    cwd,
    command: [...STOWAGE, command, ...flags],
    code,
    clean: command === 'synth' ? 'dist' : '.git/cache',
  };
}

export function benchGrowth(only = ''): void {
  for (const [name, dimension] of Object.entries(DIMENSIONS).filter(([key]) => key.includes(only))) {
    const [small, large] = [dimension.size, dimension.size * 10].map((size) =>
      jobOf(name, dimension, size),
    ) as [Job, Job];
    const results = measure(
      `${dimension.command}, ${dimension.size} ${name} and ten times as many`,
      { small, large },
      3,
    );
    goal('large / small', results.large.seconds / results.small.seconds, 'at most', 12);
  }
}

/** One class of one cluster gets a label. */
export function benchOneOfMany(): void {
  const jobFor = (size: number): Job => {
    const cwd = join(SCRATCH, `one-of-${size}`);
    writeFleet(cwd, size);
    synthesizeIn(cwd);
    commitAll(cwd);
    const file = join(cwd, 'clusters/c5.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('tier: b', 'tier: c'));
    synthesizeIn(cwd);
    return { cwd, command: [...STOWAGE, 'diff', '--base', 'HEAD', '--offline'] };
  };
  const results = measure('diff of one cluster', { 'among 10': jobFor(10), 'among 1,000': jobFor(1000) }, 5);
  goal('1,000 / 10', results['among 1,000'].seconds / results['among 10'].seconds, 'at most', 3);
}
