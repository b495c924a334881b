import { mergeValues } from '../../../core/data';
import { RANDOM } from '../../../core/model/resource';
import { application, CHARTS, DEFAULT_PROJECT, namespace } from '../../support/manifests';
import { change, claim, deletion, destinations, edit, labelled, NO_CLAIMS, option, removal } from './changes';
import { resettle, resync, rooted, synced, withSpec } from './changes';
import { object } from './given';
import { claim as claimed, container, EMPTY, env, host, workload } from './pods';

/* What a change is blamed for, each beside a harmless twin. */

const [ONE, DB] = ['error Application/one', 'error Deployment/db'];
const CLAIM = 'error PersistentVolumeClaim/data';
const guard = (one) => option(one, 'Prune=false,Delete=false');
const named = (one, name) => mergeValues(one, { metadata: { name } });
const app = (data, options = {}) => workload(container('example.com/app:1', '/data'), { data, ...options });
const partial = ({ before, after }) =>
  change({ ...before, isComplete: false }, { ...after, isComplete: false });

const NO_PRUNING = { automated: { prune: false } };
const pruningOn = (objects) => partial(resettle(objects, { automated: { prune: true } }, NO_PRUNING));
const CASCADING = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const withMetadata = (metadata, objects, spec = {}, name = 'one') => ({
  ...rooted([
    DEFAULT_PROJECT,
    application(name, CHARTS.other, { destination: { namespace: 'one' }, ...spec }, metadata),
  ]),
  rendered: { [name]: objects },
});
const cascadeOn = (...objects) =>
  partial(change(withMetadata({}, objects), withMetadata(CASCADING, objects)));
const cascade = (objects, spec?) =>
  partial(change(withMetadata(CASCADING, objects, spec), rooted([DEFAULT_PROJECT])));
const renamed = (metadata, objects) =>
  partial(change(withMetadata(metadata, objects), withMetadata(metadata, objects, {}, 'two')));

const argocd = (part, name = `argocd-${part}`) =>
  workload(
    container('quay.io/argoproj/argocd:v3.1.0', undefined, { args: [`/usr/local/bin/argocd-${part}`] }),
    { name, data: EMPTY },
  );
const controller = argocd('application-controller');
const settings = object('v1', 'ConfigMap', 'argocd-cm');
const managing = (annotations = {}) => ({ syncPolicy: { managedNamespaceMetadata: { annotations } } });

const inClass = (storageClassName) => withSpec(claim, { storageClassName });
const NOWHERE = { rights: destinations('elsewhere') };
const templated = (spec) =>
  withSpec(app(undefined, { templates: ['data'] }), {
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }],
  });
const sized = (storage, more = {}) => ({ resources: { requests: { storage } }, ...more });
const nfs = (path) => ({ nfs: { server: 'nas', path } });
const share = (path) => object('v1', 'PersistentVolume', 'share', { spec: nfs(path) });

const PGDATA = '/var/lib/postgresql/data';
function mounting(image, path, subfolder?, source?) {
  const volumeMounts = [{ name: 'data', mountPath: path }];
  if (subfolder) volumeMounts.push({ name: 'more', mountPath: `${path}/${subfolder}` });
  const volumes = [{ name: 'data', ...claimed('db') }, ...(subfolder ? [{ name: 'more', ...source }] : [])];
  return workload({ name: 'main', image, volumeMounts }, { volumes });
}
const covering = (image, path, subfolder, source) =>
  edit(mounting(image, path), mounting(image, path, subfolder, source));
const AGENT = { hostPID: true };

const login = [
  object('v1', 'Secret', 'login', { data: { POSTGRES_PASSWORD: RANDOM } }),
  workload(container('postgres:16', PGDATA, { envFrom: [{ secretRef: { name: 'login' } }] })),
];
const HEALING = { automated: { selfHeal: true } };

const service = (clusterIP?) =>
  object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }], ...(clusterIP && { clusterIP }) } });

const job = (image, ttl?) =>
  object('batch/v1', 'Job', 'setup', {
    spec: {
      ...(ttl && { ttlSecondsAfterFinished: ttl }),
      template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image }] } },
    },
  });

export const TABLES = {
  'protection-lifted': [
    ['pruning over a claim', pruningOn(claim), ONE],
    ['pruning over a claim with Prune=false', pruningOn(option(claim, 'Prune=false'))],
    ['pruning over a claim with only Delete=false', pruningOn(option(claim, 'Delete=false')), ONE],
    ['pruning over one of two claims', pruningOn([guard(claim), named(claim, 'other')]), ONE],
    ['pruning over the namespace of a guarded claim', pruningOn([guard(claim), namespace('one')]), ONE],
    ['pruning where the namespace is guarded too', pruningOn([guard(claim), guard(namespace('one'))])],
    ['pruning over a namespace without data', pruningOn(namespace('one')), 'warning Application/one'],
    ['pruning over a StatefulSet that keeps its claims', pruningOn(templated({})), 'warning Application/one'],
    ['allowEmpty over a guarded claim', resettle(guard(claim), { automated: { allowEmpty: true } })],
    ['allowEmpty over a claim', resettle(claim, { automated: { allowEmpty: true } }), ONE],
    ['a finalizer over a claim with Delete=false', cascadeOn(option(claim, 'Delete=false'))],
    ['a finalizer over a claim with only Prune=false', cascadeOn(option(claim, 'Prune=false')), ONE],
  ],

  'object-removed': [
    [
      'a guarded claim that is still mounted',
      edit([guard(claim), app(claimed('data'))], app(claimed('data'))),
      CLAIM,
    ],
    [
      'one that leaves with its workload',
      removal([guard(claim), app(claimed('data'))]),
      'warning PersistentVolumeClaim/data',
    ],
    ['one that is renamed', edit(guard(claim), guard(named(claim, 'other'))), CLAIM],
    [
      'one that is left running with its workload',
      partial(deletion([claim, app(claimed('data'))])),
      'warning PersistentVolumeClaim/data',
    ],
    ['one whose namespace goes', removal([guard(claim), namespace('one')]), CLAIM, 'error Namespace/one'],
    ['a guarded volume', removal(guard(share('/a'))), 'warning PersistentVolume/share'],
    [
      'one that a claim is bound to',
      edit(
        [guard(share('/a')), withSpec(claim, { volumeName: 'share' })],
        withSpec(claim, { volumeName: 'share' }),
      ),
      'error PersistentVolume/share',
    ],
    [
      "Argo CD's controller",
      removal(controller),
      'error Deployment/argocd-application-controller',
      /Nothing syncs/,
    ],
    [
      'its controller under a new release name',
      edit(controller, argocd('application-controller', 'cd-application-controller')),
      'error Deployment/argocd-application-controller',
    ],
    ['its repo server', removal(argocd('repo-server')), 'error Deployment/argocd-repo-server'],
    [
      'its repo server under a new name',
      edit(argocd('repo-server'), argocd('repo-server', 'repos')),
      'warning Deployment/argocd-repo-server',
    ],
    ['its notifications and Dex', removal([argocd('notifications'), argocd('dex', 'argocd-dex-server')])],
    ['its settings, by cascade', cascade([settings]), 'error ConfigMap/argocd-cm'],
    ['its settings, by a rename that cascades', renamed(CASCADING, [settings]), 'error ConfigMap/argocd-cm'],
    ['a rename that takes Argo CD over', renamed({}, [settings, controller, namespace('one')])],
    [
      'an instance of the operator',
      removal(object('argoproj.io/v1beta1', 'ArgoCD', 'main')),
      'error ArgoCD/main',
    ],
    ['a namespace, by cascade', cascade([namespace('one')]), 'error Namespace/one'],
    ['a guarded namespace', cascade([guard(namespace('one'))]), 'warning Namespace/one'],
    ['a managed namespace', cascade([], managing())],
    [
      'a managed namespace that is tracked',
      cascade([], managing({ 'argocd.argoproj.io/tracking-id': 'one:/Namespace:/one' })),
      'error Namespace/one',
    ],
    ['a claim that the project denied before', removal(claim, NO_CLAIMS), CLAIM, /will be deleted/],
  ],

  'project-denied': [
    ['a claim that was denied before', edit(claim, labelled(claim), NO_CLAIMS)],
    ['a new object in a namespace that was denied before', edit([], claim, NOWHERE)],
    ['a claim that is denied from now on', resync(claim, {}, NO_CLAIMS), CLAIM],
  ],

  'immutable-field': [
    ['a class under a project that denied all before', edit(inClass('a'), inClass('b'), NOWHERE), CLAIM],
    ['a size in another unit', edit(templated(sized('1024Mi')), templated(sized('1Gi')))],
    ['another size', edit(templated(sized('1000Mi')), templated(sized('1Gi'))), 'error StatefulSet/db'],
    [
      'an empty class in a template',
      edit(templated(sized('1Gi')), templated(sized('1Gi', { storageClassName: '' }))),
      'error StatefulSet/db',
    ],
    ["a Job's image", edit(job('a:1'), job('a:2')), 'error Job/setup'],
    ['the same for a Job that deletes itself', edit(job('a:1', 60), job('a:2', 60)), 'warning Job/setup'],
    ['a first clusterIP', edit(service(), service('10.96.0.9')), 'warning Service/web'],
    ['another clusterIP', edit(service('10.96.0.8'), service('10.96.0.9')), 'error Service/web'],
    ['a Service that becomes headless', edit(service(), service('None')), 'error Service/web'],
    ["a slash in a volume's path", edit(share('/a/'), share('/a')), 'error PersistentVolume/share'],
  ],

  'backend-changed': [
    ['an export in another spelling', edit(app(nfs('/a//b/')), app(nfs('/a/./b')))],
    ['another export', edit(app(nfs('/a/b/')), app(nfs('/a/c'))), DB],
  ],

  'mount-changed': [
    ['a claim over pg_wal', covering('postgres:16', PGDATA, 'pg_wal', claimed('wal')), DB, /pg_wal/],
    ['an emptyDir over base', covering('postgres:16', PGDATA, 'base', EMPTY), DB],
    ['an emptyDir over pg_stat_tmp', covering('postgres:16', PGDATA, 'pg_stat_tmp', EMPTY)],
    [
      'a config file in the data folder',
      covering('postgres:16', PGDATA, 'pg_hba.conf', { configMap: { name: 'a' } }),
    ],
    [
      'an ephemeral volume over a database',
      covering('mysql:8.4', '/var/lib/mysql', 'shop', { ephemeral: {} }),
      DB,
    ],
    [
      'a host path that leaves pg_wal',
      edit(mounting('postgres:16', PGDATA, 'pg_wal', host('/wal')), mounting('postgres:16', PGDATA)),
      DB,
    ],
    [
      "an emptyDir over an unknown program's folder",
      covering('example.com/app:1', '/data', 'uploads', EMPTY),
      DB,
    ],
    ['an emptyDir over its cache', covering('example.com/app:1', '/data', 'cache', EMPTY)],
    ['a data folder below /etc', edit(app(host('/etc/pihole')), app(EMPTY)), DB],
    ['a single database file', edit(app(host('/srv/a.db', 'File')), app(host('/srv/b.db', 'File'))), DB],
    ["a node agent's folder below /etc", edit(app(host('/etc/agent'), AGENT), app(EMPTY, AGENT))],
    [
      'PGDATA in another spelling',
      edit(
        workload(container('postgres:16', PGDATA, env({ PGDATA: `${PGDATA}/a` }))),
        workload(container('docker.io/library/postgres:16', `${PGDATA}/`, env({ PGDATA: `${PGDATA}//a/` }))),
      ),
    ],
  ],

  'unstable-secret': [
    ['a change that starts a sync', resync(login), 'error Secret/login'],
    ['a change that starts none', resettle(login), 'warning Secret/login', /before this change/],
    ['a sync where self-healing was on', resync(login, HEALING), 'warning Secret/login'],
    ['self-healing that is turned on', change(synced(login), synced(login, HEALING)), 'error Secret/login'],
  ],
};
