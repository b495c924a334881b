import { object, rendered } from './given';
import { claim, container, edit, EMPTY, env, host, workload } from './pods';

const [ERROR, WARNING] = ['error Deployment/db', 'warning Deployment/db'];
const PG = '/var/lib/postgresql/data';

const running = (image) => (path?, fields?, options?) => workload(container(image, path, fields), options);
const [postgres, postgres18, app, rabbit] = [
  'postgres:16',
  'postgres:18',
  'example/app:1',
  'rabbitmq:4.1',
].map(running);
const on = (data, options = {}) => app('/data', {}, { data, ...options });
const OLD = on(claim('db'), { name: 'old' });
const node = (options, fields = {}) => rabbit('/var/lib/rabbitmq', fields, options);
const pvc = (name, spec = {}) => object('v1', 'PersistentVolumeClaim', name, { spec });
const configMap = (data) => object('v1', 'ConfigMap', 'settings', { data });
const FROM_MAP = { envFrom: [{ configMapRef: { name: 'settings' } }] };
const SIDECAR = container('example/exporter:1', '/data', { name: 'exporter' });

/** A container with its claim at a path, and a file of settings. */
const configured = (image, path, text) => [
  configMap({ file: text }),
  workload(
    {
      ...container(image),
      volumeMounts: [
        { name: 'data', mountPath: path },
        { name: 'settings', mountPath: '/etc/app' },
      ],
    },
    {
      volumes: [
        { name: 'data', ...claim('db') },
        { name: 'settings', configMap: { name: 'settings' } },
      ],
    },
  ),
];

const pinned = (name, data: object = host('/srv/app')) =>
  on(data, { nodeSelector: { 'kubernetes.io/hostname': name } });
const rollout = (one) => ({ ...one, apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' });
const smb = (source) => on({ csi: { driver: 'smb.csi.k8s.io', volumeAttributes: { source } } });
const covered = (mountPath) =>
  app(
    '/data',
    {
      volumeMounts: [
        { name: 'data', mountPath: '/data' },
        { name: 'more', mountPath },
      ],
    },
    {
      volumes: [
        { name: 'data', ...claim('db') },
        { name: 'more', ...claim('more') },
      ],
    },
  );
const republished = (path) => running('example/server:1')(path, {}, { templates: ['data'] });

export const TABLES = {
  'mount-changed': [
    ['a host path on another node', edit(pinned('a'), pinned('b')), ERROR, /of the node a, and moves to b/],
    ['one on any node', edit(pinned('a'), on(host('/srv/app'))), WARNING],
    ['one on the same node, named otherwise', edit(pinned('a'), on(host('/srv/app'), { nodeName: 'a' }))],
    ['a claim on another node', edit(pinned('a', claim('db')), pinned('b', claim('db')))],
    [
      "a claim in place of Docker's volume",
      edit(on(host('/var/lib/docker/volumes/a')), on(claim('db'))),
      ERROR,
    ],
    ['another SMB share', edit(smb('//nas/a'), smb('//nas/b')), ERROR],
    ['the same SMB share', edit(smb('//nas/a'), smb('//nas/a/'))],
    [
      'a Rollout in place of a Deployment, without its claim',
      edit(on(claim('db')), rollout(on(EMPTY))),
      'error Rollout/db',
    ],
    ['one with its claim', edit(on(claim('db')), rollout(on(claim('db'))))],
    ['a claim over a subfolder', edit(app('/data'), covered('/data/uploads')), WARNING],
    ['a claim over a cache', edit(app('/data'), covered('/data/cache'))],
    ['a claim beside the data', edit(app('/data'), covered('/uploads'))],
    [
      'a successor with another image name and claim',
      edit(app('/data'), republished('/data')),
      'error StatefulSet/db',
    ],
    ['another program of the same name', edit(app('/data'), republished('/srv'))],
    [
      'a mount that leaves the data folder',
      edit(postgres(PG), postgres('/srv')),
      ERROR,
      /now at \/srv. Point PGDATA/,
    ],
    ['a data folder that follows', edit(postgres(PG), postgres('/srv', env({ PGDATA: '/srv/' })))],
    [
      'one that follows in a ConfigMap',
      edit(postgres(PG), [postgres('/srv', FROM_MAP), configMap({ PGDATA: '/srv' })]),
    ],
    ['one that may follow in an unseen ConfigMap', edit(postgres(PG), postgres('/srv', FROM_MAP)), WARNING],
    [
      'a data folder that goes one level down',
      edit(postgres(PG), postgres(PG, env({ PGDATA: `${PG}/pg` }))),
      ERROR,
    ],
    [
      'a subPath in its place',
      edit(postgres(PG, env({ PGDATA: `${PG}/pg` })), postgres(PG, { mount: { subPath: 'pg' } })),
    ],
    ['a dropped mount', edit(postgres(PG), postgres()), ERROR],
    ['a mount that comes to the data folder', edit(postgres('/data'), postgres(PG))],
    [
      'another build with another folder',
      edit(running('bitnami/postgresql:16')('/bitnami/postgresql'), postgres(PG)),
      ERROR,
    ],
    [
      'another build that is pointed at the data',
      edit(
        running('bitnami/postgresql:16')('/bitnami/postgresql'),
        postgres(PG, { mount: { subPath: 'data' } }),
      ),
    ],
    ['a folder that moves with a major, which is a version step', edit(postgres(PG), postgres18(PG))],
    [
      'latest, pinned to what it is',
      edit(running('postgres:latest')('/var/lib/postgresql'), postgres18('/var/lib/postgresql')),
    ],
    [
      'a folder that the program remembers',
      edit(...['/a', '/b'].map((path) => running('nextcloud:30')(path, env({ NEXTCLOUD_DATA_DIR: path })))),
      ERROR,
    ],
    ['an unknown image whose mount moves alone', edit(app('/data'), app('/srv')), ERROR],
    ['one whose image changes too', edit(app('/data'), running('example/app:2')('/srv')), WARNING],
    [
      'one whose variable follows',
      edit(app('/data', env({ STATE: '/data/x' })), app('/srv', env({ STATE: '/srv/x' }))),
    ],
    ['one that gets an option', edit(app('/data'), app('/srv', { args: ['--store=/srv'] }))],
    [
      'one whose file follows',
      edit(configured('app', '/data', 'root: /data'), configured('app', '/srv', 'root: /srv')),
    ],
    [
      'one whose variable stays behind',
      edit(app('/data', env({ STATE: '/data' })), running('example/app:2')('/srv', env({ STATE: '/data' }))),
      ERROR,
    ],
    [
      'one whose variable leaves the mount',
      edit(app('/data', env({ DATA_DIR: '/data' })), app('/data', env({ DATA_DIR: '/srv' }))),
      ERROR,
    ],
    ['a trailing slash', edit(app('/data'), app('/data/'))],
    [
      'a new subPath',
      edit(app('/data'), app('/data', { mount: { subPath: 'app' } })),
      ERROR,
      /folder \/app of the claim/,
    ],
    [
      'a subPathExpr with another value',
      edit(...['a', 'b'].map((ID) => app('/data', { mount: { subPathExpr: '$(ID)' }, ...env({ ID }) }))),
      ERROR,
    ],
    [
      'a subPathExpr for the same folder',
      edit(
        app('/data', { mount: { subPath: 'a' } }),
        app('/data', { mount: { subPathExpr: '$(ID)' }, ...env({ ID: 'a' }) }),
      ),
    ],
    ['a claim that becomes an emptyDir, which is another backend', edit(on(claim('db')), on(EMPTY))],
    ['the same under a new name', edit(OLD, on(EMPTY)), ERROR, /loses what it writes/],
    ['one that becomes ephemeral', edit(OLD, on({ ephemeral: {} })), ERROR],
    ['an emptyDir that becomes a claim', edit(on(EMPTY), on(claim('db')))],
    [
      'a cache that becomes an emptyDir',
      edit(app('/var/cache/app'), app('/var/cache/app', {}, { data: EMPTY })),
    ],
    [
      'a claim that is renamed in Git, which is a removal',
      edit([on(claim('db')), pvc('db')], [on(claim('new')), pvc('new')]),
    ],
    [
      'a clone of the claim',
      edit(OLD, [on(claim('new')), pvc('new', { dataSource: { name: 'db' } })]),
      WARNING,
    ],
    [
      'a volume that is renamed and names the same claim',
      edit(
        app('/data'),
        app('/data', { mount: { name: 'store' } }, { volumes: [{ name: 'store', ...claim('db') }] }),
      ),
    ],
    ['a host path that becomes an emptyDir', edit(on(host('/srv/a')), on(EMPTY)), ERROR],
    ['another host path', edit(on(host('/srv/a')), on(host('/srv/b'))), ERROR],
    [
      'the same folder of the host',
      edit(on(host('/srv/a')), app('/data', { mount: { subPath: 'a' } }, { data: host('/srv') })),
    ],
    ["the host's settings", edit(on(host('/etc/ssl')), on(EMPTY))],
    ['a socket', edit(on(host('/srv/a', 'Socket')), on(host('/srv/b', 'Socket')))],
    [
      "the kubelet's folder",
      edit(on(host('/var/lib/kubelet/plugins/x')), on(host('/var/lib/k0s/kubelet/plugins/x'))),
    ],
    ['a read-only mount', edit(app('/data', { mount: { readOnly: true } }), app())],
    [
      'a sidecar that is removed',
      edit(workload([container('app', '/data'), SIDECAR]), workload(container('app', '/data'))),
    ],
    [
      'a sidecar that drops its mount',
      edit(
        ...[SIDECAR, { ...SIDECAR, volumeMounts: [] }].map((one) =>
          workload([container('app', '/data'), one]),
        ),
      ),
    ],
    [
      'a claim that another workload goes on with',
      edit([app('/data'), on(claim('db'), { name: 'other' })], [app(), on(claim('db'), { name: 'other' })]),
      WARNING,
    ],
    ['a renamed Deployment that keeps its claim', edit(on(claim('db'), { name: 'old' }), on(claim('db')))],
    ['one that takes another', edit(on(claim('old'), { name: 'old' }), on(claim('db'))), ERROR],
    [
      'one in another namespace',
      edit(app('/data'), on(claim('db'), { namespace: 'two' })),
      ERROR,
      /one\/db.*two\/db/,
    ],
    [
      'a Deployment that becomes a StatefulSet',
      edit(app('/data'), app('/data', {}, { templates: ['data'] })),
      'error StatefulSet/db',
    ],
    [
      'one whose template finds the claim',
      edit(on(claim('data-db-0')), app('/data', {}, { templates: ['data'] })),
    ],
    [
      'a renamed claim template',
      edit(...['data', 'store'].map((name) => app('/data', { mount: { name } }, { templates: [name] }))),
      'error StatefulSet/db',
      /data-db-0/,
    ],
    [
      'a renamed StatefulSet, which is a removal',
      edit(...['old', 'db'].map((name) => app('/data', {}, { name, templates: ['data'] }))),
    ],
    [
      "RabbitMQ's hostname",
      edit(node({ hostname: 'a' }), node({ hostname: 'b' })),
      ERROR,
      /rabbit@a to rabbit@b/,
    ],
    [
      'its node name, kept by a variable',
      edit(node({ hostname: 'a' }), node({ hostname: 'b' }, env({ RABBITMQ_NODENAME: 'rabbit@a' }))),
    ],
    [
      'its StatefulSet, renamed on the same claim',
      edit(node({ kind: 'StatefulSet', name: 'old' }), node({ kind: 'StatefulSet' })),
      'error StatefulSet/db',
    ],
  ],

  'backend-changed': [
    ['a claim that becomes an emptyDir', edit(on(claim('db')), on(EMPTY)), ERROR],
    ['another claim', edit(on(claim('db')), on(claim('new'))), ERROR],
    [
      'a slip in the name',
      edit(
        ...['photos', 'phtoos'].map((name) => [
          on(claim(name)),
          object('v1', 'PersistentVolumeClaim', 'photos'),
        ]),
      ),
      ERROR,
      /looks like a typo/,
    ],
    ['another export', edit(...['/a', '/b'].map((path) => on({ nfs: { server: 'nas', path } }))), ERROR],
    ['an emptyDir that becomes a claim', edit(on(EMPTY), on(claim('db')))],
  ],

  'data-not-mounted': [
    ['a claim beside the data folder', rendered(postgres('/data')), ERROR, /copy its data out first/],
    ['a claim at the data folder', rendered(postgres(PG))],
    ['a data folder in the claim', rendered(postgres('/data', env({ PGDATA: '/data/pg' })))],
    ['a data folder beside the claim', rendered(postgres(PG, env({ PGDATA: '/pg' }))), ERROR],
    [
      "a claim above the image's volume",
      rendered(postgres('/var/lib/postgresql')),
      ERROR,
      /hides that mount/,
    ],
    ['the same for Postgres 18', rendered(postgres18('/var/lib/postgresql'))],
    [
      'the old folder for Postgres 18',
      rendered(postgres18(PG)),
      ERROR,
      /refuses to start/,
      /copy its data out first/,
    ],
    ['the old folder with PGDATA', rendered(postgres18(PG, env({ PGDATA: `${PG}/pg` })))],
    ['settings that Git does not have', rendered(postgres('/data', FROM_MAP)), WARNING],
    [
      'a folder from a Secret',
      rendered(
        postgres('/data', {
          env: [{ name: 'PGDATA', valueFrom: { secretKeyRef: { name: 'a', key: 'b' } } }],
        }),
      ),
    ],
    [
      'a folder in a file of settings',
      rendered(...configured('mysql:8.4', '/data', '[mysqld]\ndatadir = /data/db')),
    ],
    [
      "Bitnami's image at the official folder",
      rendered(running('bitnami/mariadb:11.4')('/var/lib/mysql')),
      ERROR,
    ],
    ['a claim that nothing mounts', rendered(postgres()), ERROR],
    [
      'a claim template that nothing mounts',
      rendered(app(undefined, {}, { templates: ['data'] })),
      'warning StatefulSet/db',
      /copy its data out first/,
    ],
    ['a cache on an emptyDir', rendered(running('redis:7')('/data', {}, { data: EMPTY }))],
    ['a client with a claim', rendered(postgres('/data', { command: ['sleep', 'infinity'] }))],
    ['RabbitMQ with a random hostname', rendered(node({})), ERROR, /copy its data out first/],
    ['RabbitMQ with a fixed one', rendered(node({ hostname: 'mq' }))],
    ['a new workload with the fault', edit([], postgres('/data')), ERROR],
    ['an old fault that is left as it is', edit(postgres('/data'), postgres('/data'))],
    [
      'an old fault in pods that are replaced',
      edit(postgres('/data'), postgres('/data', env({ TZ: 'UTC' }))),
      WARNING,
    ],
    ['a mount that moves, which has its own rule', edit(postgres(PG), postgres('/data'))],
  ],
};
