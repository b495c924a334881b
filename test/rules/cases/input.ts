import { HELM, NFS, SUBDIR } from '../../support/components';
import { application, CHARTS, namespace, project, storageClass } from '../../support/manifests';
import {
  component,
  componentClass,
  object,
  release,
  rendered,
  snapshotClass,
  STATIC,
  written,
} from './given';

const ONE = 'error Application/one';
const FAST = 'error StorageClass/fast';
const fast = (fields, metadata) => storageClass('fast', 'example.com/a', fields, metadata);
const topology = (...keys) => ({
  allowedTopologies: [{ matchLabelExpressions: keys.map((key) => ({ key, values: ['a'] })) }],
});
const components = (all) => ({ file: { components: all } });
const after = (b) => components({ a: { ...HELM, dependsOn: ['b'] }, b });
const secret = object('v1', 'Secret', 'a', { stringData: { password: 'hunter2' } });
const LONG = 'a'.repeat(250);

const extra = (apiVersion, kind, fields) =>
  components({
    one: { type: 'manifests', namespace: 'one', objects: [object(apiVersion, kind, 'a', fields)] },
  });
const extraSecret = (fields) => extra('v1', 'Secret', fields);
const sealed = (password) => ({ spec: { encryptedData: { password } } });

export const TABLES = {
  'invalid-name': [
    ['upper case', components({ Nfs: NFS }), 'error Application/Nfs'],
    ['a path', component({ ...STATIC, storageClasses: { '../../x': {} } }), 'error StorageClass/../../x'],
    ['a reserved one', components({ 'storage-nfs': NFS }), 'error Application/storage-nfs'],
    ['default', components({ default: NFS }), 'error Application/default'],
    ['a long release', component({ ...NFS, releaseName: 'a'.repeat(54) }), ONE],
    ['the longest release', component({ ...NFS, releaseName: 'a'.repeat(53) })],
    ['a namespace with a dot', component({ ...NFS, namespace: 'a.b' }), 'error Namespace/a.b'],
    ['a sentence as a label', component({ ...NFS, labels: { owner: 'the platform team' } }), ONE],
    ['a sentence as an annotation', component({ ...NFS, annotations: { owner: 'the platform team' } })],
    ['a provisioner with two slashes', componentClass({ ...SUBDIR, provisioner: 'a/b/c' }), FAST],
    [
      'a class too long for a file',
      component({ ...STATIC, storageClasses: { [LONG]: {} } }),
      `error StorageClass/${LONG}`,
    ],
    ['a node label with a space', written(fast(topology('a b'))), FAST, /cannot be a node label/],
    ['a project in upper case', written(project('A', {})), 'error AppProject/A', /the name of an AppProject/],
    ["a chart's own object", rendered(namespace('A'))],
  ],

  'duplicate-name': [
    [
      'one class twice',
      components({
        a: { ...STATIC, storageClasses: { c: {} } },
        b: { ...STATIC, storageClasses: { c: {} } },
      }),
      'error StorageClass/c',
    ],
    [
      'one release twice',
      components({ a: NFS, b: { ...NFS, releaseName: 'a' } }),
      'error Application/b',
      /The release a in kube-system/,
    ],
    [
      'one name in two namespaces',
      written(...['a', 'b'].map((one) => application('one', CHARTS.other, {}, { namespace: one }))),
    ],
    ['a class that a chart has too', { ...written(fast()), ...rendered(fast()) }],
  ],

  'invalid-value': [
    [
      'name and server',
      { file: { argocd: { destination: { name: 'a', server: 'https://a.example.com' } } } },
      'error Cluster/test',
    ],
    [
      'labels on a system namespace',
      { file: { namespaces: { 'kube-system': { labels: { a: 'b' } } } } },
      'error Namespace/kube-system',
    ],
    [
      'additions to an existing project',
      component({ ...NFS, project: { existing: 'a', description: 'b' } }),
      ONE,
    ],
    ['a class with nothing but a provisioner', written(fast())],
    ['a misspelt policy', written(fast({ reclaimPolicy: 'retain' })), FAST, /Did you mean Retain/],
    ['a number as a parameter', written(fast({ parameters: { a: 1 } })), FAST],
    ["the same in a chart's class", rendered(fast({ parameters: { a: 1 } })), FAST],
    ['a null as a parameter', written(fast({ parameters: { a: null } }))],
    ['a parameter with no name', written(fast({ parameters: { '': 'a' } })), FAST],
    ['parameters that are too large', written(fast({ parameters: { a: 'a'.repeat(262_144) } })), FAST],
    ['annotations that are too large', written(fast({}, { annotations: { a: 'a'.repeat(262_144) } })), FAST],
    ['no driver', written(snapshotClass(undefined)), 'error VolumeSnapshotClass/snap'],
    ['one node label twice', written(fast(topology('a', 'a'))), FAST],
    ['two node labels', written(fast(topology('a', 'b')))],
    ['a number as a revision', written(release({ ...CHARTS.other, targetRevision: 1.1 })), ONE],
    ['a misspelt kind', written({ ...fast(), kind: 'Storageclass' }), 'error Storageclass/fast'],
  ],

  'unknown-key': [
    [
      'a field in the wrong case',
      written(fast({ reclaimpolicy: 'Retain' })),
      FAST,
      /Did you mean reclaimPolicy/,
    ],
    ['a field that may be new', written(fast({ encryption: true })), 'warning StorageClass/fast'],
    [
      'a field of a source',
      written(application('one', undefined, { sources: [{ helm: { valuesObjet: {} } }] })),
      ONE,
      /spec\.sources\[0\]\.helm\.valuesObjet/,
    ],
    ['a holder of anchors', written(fast({ 'x-common': {} }))],
    ['Helm values', written(release(CHARTS.other, { anything: true }))],
    [
      "another project's Application",
      written(object('app.k8s.io/v1beta1', 'Application', 'a', { spec: { descriptor: {} } })),
    ],
  ],

  'literal-secret': [
    ['a password in the values', written(release(CHARTS.other, { password: 'hunter2' })), ONE],
    ['the name of a Secret', written(release(CHARTS.other, { existingSecret: 'creds' }))],
    ['a password in a mount option', written(fast({ mountOptions: ['password=hunter2'] })), FAST],
    [
      "a password in a project's repository",
      written(project('a', { sourceRepos: ['https://me:hunter2@example.com/a'] })),
      'error AppProject/a',
    ],
    ['a Secret in dist/', extraSecret({ stringData: secret.stringData }), 'error Secret/a'],
    ['a Secret that a chart makes', rendered(secret)],
    [
      'a Secret that SOPS has encrypted',
      extraSecret({ data: { pin: 'ENC[AES256_GCM,data:9Xk=,type:str]' } }),
    ],
    ['a Secret with an encoded reference', extraSecret({ data: { pin: btoa('<path:kv/db#pin>') } })],
    [
      'a Secret with settings beside a reference',
      extraSecret({ stringData: { type: 'helm', url: 'https://example.com', password: '<path:kv/a#b>' } }),
    ],
    [
      'a Secret with a literal beside a reference',
      extraSecret({ stringData: { phrase: 'open sesame', password: '<path:kv/a#b>' } }),
      'error Secret/a',
    ],
    ['a SealedSecret', extra('bitnami.com/v1alpha1', 'SealedSecret', sealed('AgBy3i4OJSWK+PiTySYZZA9r'))],
    [
      'a SealedSecret that is not sealed',
      extra('bitnami.com/v1alpha1', 'SealedSecret', sealed('hunter2')),
      'error SealedSecret/a',
    ],
  ],

  'conflicting-value': [
    [
      'a value against a prop',
      component({ ...NFS, controllerReplicas: 1, values: { controller: { replicas: 3 } } }),
      ONE,
    ],
    ['a value that agrees', component({ ...SUBDIR, values: { nfs: { server: SUBDIR.server } } })],
    [
      'a value against the kubelet directory',
      component({ ...NFS, values: { kubeletDir: '/x' } }, { distribution: 'k0s' }),
      ONE,
    ],
    [
      'a value against a stated default',
      component({ ...NFS, values: { kubeletDir: '/x' } }, { kubeletDir: '/var/lib/kubelet' }),
      ONE,
    ],
    [
      "a value against no prop, such as the chart's class",
      component({ ...SUBDIR, values: { storageClass: { create: true } } }),
    ],
    ['a parameter against a prop', componentClass(NFS, { share: '/a', parameters: { Share: '/b' } }), FAST],
  ],

  'invalid-dependency': [
    ['an automated component', after(HELM)],
    ['unknown', after(undefined), 'error Application/a'],
    ['disabled', after({ ...HELM, enabled: false }), 'error Application/a'],
    ['synced by hand', after({ ...HELM, sync: { automated: false } }), 'error Application/a'],
    ['without an Application', after(STATIC), 'error Application/a'],
    ['cyclic', after({ ...HELM, dependsOn: ['a'] }), 'error Application/a', 'error Application/b'],
    ['broken, which is reported once', after({ type: 'helm' }), 'error Application/b (invalid-value)'],
  ],
};
