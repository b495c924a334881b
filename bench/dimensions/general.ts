import { cluster, manifests, named, object, REPO, times, type Dimension, type Files } from './inputs';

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
const claims = (size: number, more: object): Files =>
  manifests(
    times(size, (index) =>
      object('PersistentVolumeClaim', `claim${index}`, {
        spec: {
          storageClassName: '',
          accessModes: ['ReadWriteOnce'],
          resources: { requests: { storage: '1Gi' } },
          ...more,
        },
      }),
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

/** A set with one Application for each destination. */
function destinations(size: number, value: string): Files {
  const template = {
    metadata: { name: 'app-{{name}}' },
    spec: {
      project: 'default',
      source: { repoURL: REPO, path: 'app' },
      destination: { server: '{{server}}', namespace: 'app' },
    },
  };
  const generators = [{ clusters: { selector: { matchLabels: { tier: 'edge' } } } }];
  return {
    'stowage.yaml': {
      roots: ['set.yaml'],
      destinations: times(size, (index) => ({
        name: `site${index}`,
        server: `https://site${index}.example.com`,
        labels: { tier: 'edge' },
      })),
    },
    'set.yaml': object('ApplicationSet', 'all', { spec: { generators, template } }, 'argoproj.io/v1alpha1'),
    'app/a.yaml': object('ConfigMap', 'a', { data: { value } }),
  };
}

export const GENERAL: Readonly<Record<string, Dimension>> = {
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
  // The model of each destination holds every Application of its Argo CD, so a part of the time grows with the square.
  destinations: { size: 50, command: 'check', files: (size) => destinations(size, 'a') },
  'changed destinations': {
    size: 20,
    command: 'diff',
    files: (size) => destinations(size, 'a'),
    edit: (size) => destinations(size, 'b'),
  },
};
