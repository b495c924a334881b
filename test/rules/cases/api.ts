import { mergeValues, withValue } from '../../../core/data';
import { shareCrd } from '../../support/crds';
import { application, CHARTS, project, storageClass } from '../../support/manifests';
import { component, object, release, rendered, written } from './given';

/* How the API server's verdict becomes a finding. test/server/mistypes holds the verdicts themselves. */

const WEB = 'error Deployment/web';
const labels = { app: 'web' };
const main = (fields = {}) => ({ name: 'main', image: 'example.com/web:1', ...fields });
const workload = (kind, pod = {}, fields = {}) =>
  object('apps/v1', kind, 'web', {
    spec: mergeValues(
      {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [main()], ...pod } },
      },
      fields,
    ),
  });
const web = (pod?, fields?) => workload('Deployment', pod, fields);
const running = (fields) => web({ containers: [main(fields)] });
const logging = (...values) => running({ env: values.map((value) => ({ name: 'LOG', value })) });
const mounting = { containers: [main({ volumeMounts: [{ name: 'cache', mountPath: '/cache' }] })] };
const claimSpec = (storage) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } });
const claim = (storage, fields = {}) =>
  object('v1', 'PersistentVolumeClaim', 'data', { spec: { ...claimSpec(storage), ...fields } });
const budget = (apiVersion) => object(apiVersion, 'PodDisruptionBudget', 'a');
const secret = (fields) => object('v1', 'Secret', 'a', fields);
const extra = (one) => component({ type: 'manifests', namespace: 'one', objects: [one] });
const PATCH = object('apps/v1', 'Deployment', 'web', { spec: { replicas: 3 } });

const withOptions = (syncOptions, one, metadata = {}) =>
  written(
    withValue(one, 'metadata.annotations', { 'argocd.argoproj.io/sync-options': syncOptions, ...metadata }),
  );
const serverSide = (one) => withOptions('ServerSideApply=true', one);
const asPatch = (one) => withOptions('ServerSideApply=true,Validate=false', one);
const on = (kubernetes, given) => ({ ...given, facts: { kubernetes } });
const set = (spec) =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', 'all', { spec: { generators: [], template: { spec } } });
const SPEC = release(CHARTS.other).spec;

export const TABLES = {
  'sync-refused': [
    [
      'a size in GB',
      written(claim('20GB')),
      'error PersistentVolumeClaim/data',
      /storage .*"20GB".* is no quantity/,
    ],
    ['a size in Gi', written(claim('20Gi'))],
    ['a size in GB in a cluster file', extra(claim('20GB')), 'error PersistentVolumeClaim/data'],
    ['a mount without its volume', written(web(mounting)), WEB, /"cache".* names no volume/],
    ['a mount with it', written(web({ ...mounting, volumes: [{ name: 'cache' }] }))],
    [
      'such a mount in a StatefulSet',
      written(workload('StatefulSet', mounting)),
      'error StatefulSet/web',
      /pods and claims that are made/,
    ],
    [
      'the mount of a claim template',
      written(
        workload('StatefulSet', mounting, {
          volumeClaimTemplates: [{ metadata: { name: 'cache' }, spec: claimSpec(1) }],
        }),
      ),
    ],
    ['nulls and empty values', written(running({ env: null, imagePullPolicy: '', resources: {}, args: [] }))],
    [
      'the same, server-side',
      serverSide(running({ env: null, imagePullPolicy: '', resources: {}, args: [] })),
    ],

    [
      'an API version that is gone',
      rendered(budget('policy/v1beta1')),
      'error PodDisruptionBudget/a',
      /dropped in 1\.25.* Use policy\/v1 /,
    ],
    ['the same on an old cluster', on('1.24', rendered(budget('policy/v1beta1')))],
    [
      'the same where the cluster declares it',
      { ...rendered(budget('policy/v1beta1')), facts: { apiVersions: ['policy/v1beta1'] } },
    ],
    ['a custom kind of that name', rendered(budget('example.com/v1beta1'))],
    [
      'a beta version that a cluster may turn on',
      rendered(object('storage.k8s.io/v1beta1', 'VolumeAttributesClass', 'a')),
    ],
    ['a wrong group', written({ ...web(), apiVersion: 'app/v1' }), WEB, /Use apps\/v1/],
    ['a misspelt kind', written({ ...web(), kind: 'Deploymnet' }), 'error Deploymnet/web', /mean Deployment/],
    ['a kind that may be new', written({ ...web(), kind: 'PodGroup' }), 'warning PodGroup/web'],
    [
      'the same on a known release',
      on('1.34.2', written({ ...web(), kind: 'PodGroup' })),
      'error PodGroup/web',
    ],
    [
      'a kind that a CRD adds to a known group',
      written(
        withValue(shareCrd({}, 'storage.k8s.io'), 'spec.names.kind', 'StorageClasses'),
        object('storage.k8s.io/v1', 'StorageClasses', 'a'),
      ),
    ],

    ['a number in env', rendered(logging(4711)), WEB, /^[^4]*env\[0\]\.value [^4]*second pair/],
    ['text and null in env', rendered(logging('1', null))],
    [
      "a number in a custom kind's label",
      rendered(object('example.com/v1', 'Share', 'a', {}, { labels: { a: 1 } })),
      'error Share/a',
    ],
    ["one in a custom kind's data", rendered(object('example.com/v1', 'ConfigMap', 'a', { data: { a: 1 } }))],
    ['a variable twice, server-side', serverSide(logging('a', 'b')), WEB, /"LOG".* same name/],
    ['the same, client-side', written(logging('a', 'b'))],
    ['a variable that starts with a digit', written(running({ env: [{ name: '2FA' }] }))],
    ['the same before 1.32', on('1.31', written(running({ env: [{ name: '2FA' }] }))), WEB],
    [
      'a value in the name of a variable',
      written(running({ env: [{ name: 'PIN=hunter2' }] })),
      WEB,
      /^(?!.*hunter2)/,
    ],
    [
      'plain text in the data of a Secret',
      rendered(secret({ data: { pin: 'hunter2' } })),
      'error Secret/a',
      /^(?!.*hunter2).*not base64/,
    ],
    ["a plugin's placeholder there", rendered(secret({ data: { pin: '<path:kv/db#pin>' } }))],
    ['a random value there', rendered(secret({ data: { pin: '(random)' } }))],
    [
      'a value of a later release',
      on('1.36', written(web({ tolerations: [{ key: 'a', operator: 'Gt', value: '1' }] }))),
      'warning Deployment/web',
    ],
    ['a misspelt value on that release', on('1.36', written(web({ restartPolicy: 'always' }))), WEB],

    [
      'an unknown field, server-side',
      serverSide(web({}, { replcas: 2 })),
      WEB,
      /server-side apply refuses.* mean replicas/,
    ],
    ['one that may be new', serverSide(web({ quantumPolicy: 'None' })), 'warning Deployment/web'],
    [
      'one in a class',
      serverSide(storageClass('a', 'example.com/a', { reclaimpolicy: 'Retain' })),
      'error StorageClass/a',
    ],
    ['a patch', asPatch(PATCH)],
    ['a patch of a class', asPatch(storageClass('a', undefined))],
    ['a patch with a wrong type', asPatch(withValue(PATCH, 'spec.replicas', '3')), WEB],
    ['a whole object with the options of a patch', asPatch(web(mounting)), WEB],
    [
      'a patch that does not say so',
      serverSide(PATCH),
      'warning Deployment/web',
      'warning Deployment/web',
      /Validate=false/,
    ],
    ['the same, client-side', written(PATCH), WEB, WEB],
    ['a hook that never runs', withOptions('', claim('20GB'), { 'helm.sh/hook': 'test' })],

    [
      'a quoted switch of an Application',
      written(application('one', CHARTS.other, { syncPolicy: { automated: { prune: 'true' } } })),
      'error Application/one',
      /Remove the quotes/,
    ],
    [
      'an Application without a project',
      written(withValue(release(CHARTS.other), 'spec.project', undefined)),
      'error Application/one',
    ],
    [
      "a project's kind without a group",
      written(project('a', { clusterResourceWhitelist: [{ kind: 'Namespace' }] })),
      'error AppProject/a',
    ],
    ["a set's template", written(set(SPEC))],
    [
      "text for a list in a set's template",
      written(set(withValue(SPEC, 'source.helm.valueFiles', 'a.yaml'))),
      'error ApplicationSet/all',
    ],
  ],

  'unknown-field': [
    ['a misspelt field', written(web({}, { replcas: 2 })), WEB, /drops it.* mean replicas\?/],
    [
      'the same in a cluster file, which applies server-side',
      extra(web({}, { replcas: 2 })),
      `${WEB} (sync-refused)`,
    ],
    ['the same on a later release', on('1.36', written(web({}, { replcas: 2 }))), WEB],
    ['the wrong case', written(web({ volumes: [{ name: 'a', emptydir: {} }] })), WEB, /mean emptyDir/],
    [
      'a name that is cut short',
      written(claim('1Gi', { storageClass: 'a' })),
      'error PersistentVolumeClaim/data',
      /mean storageClassName/,
    ],
    [
      'another depth',
      written(running({ nodeSelector: { a: 'b' } })),
      WEB,
      /belongs in spec\.template\.spec\./,
    ],
    [
      'an amount without requests',
      written(running({ resources: { memory: '1Gi' } })),
      WEB,
      /resources\.requests/,
    ],
    ['a field that may be new', written(web({ quantumPolicy: 'None' })), 'warning Deployment/web'],
    [
      'the same on a later release',
      on('1.35', written(web({ quantumPolicy: 'None' }))),
      'warning Deployment/web',
    ],
    ['the same on a known release', on('1.34.3', written(web({ quantumPolicy: 'None' }))), WEB],
    [
      'an Application that a chart prints, with finalizers at its top',
      rendered({ ...release(CHARTS.other), finalizers: ['a'] }),
      'warning Application/one',
      /drops it, so/,
    ],
    ['a holder of anchors', written({ ...web(), 'x-common': { a: 'b' } })],
    ['a key without a value', written(web({}, { replcas: null }))],
    [
      "what somebody else's chart prints",
      rendered(web({}, { replcas: 2 })),
      'warning Deployment/web',
      /authors/,
    ],
    [
      'what it takes from the values',
      { ...written(release(CHARTS.other, { extra: { replcas: 2 } })), ...rendered(web({}, { replcas: 2 })) },
      WEB,
    ],
    [
      "what the repository's own template prints",
      { ...rendered(web({}, { replcas: 2 })), render: { origin: { isFromOwnTemplate: true } } },
      WEB,
    ],
    [
      "a custom kind's metadata",
      written(object('example.com/v1', 'Share', 'a', {}, { lables: { a: 'b' } })),
      'error Share/a',
    ],
    ['a server-side apply, which is refused', serverSide(web({}, { replcas: 2 }))],
  ],
};
