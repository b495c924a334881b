import { toYaml } from '../../core/yaml-text';
import { chartFiles, under } from '../support/charts';
import { application, documents } from '../support/manifests';
import { REPO_URL } from '../support/workspace';

const object = (apiVersion, kind, name, fields, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
const folder = (path, more = {}) => ({ repoURL: REPO_URL, targetRevision: 'HEAD', path, ...more });
const env = (variables) => Object.entries(variables).map(([name, value]) => ({ name, value }));

export const OLD_SETTINGS = {
  tag: '16.3',
  replicas: 2,
  size: '8Gi',
  tier: 'slow',
  folder: '/srv/old',
  level: 'info',
};
export const NEW_SETTINGS = {
  tag: '16.4',
  replicas: 37,
  size: '24Gi',
  tier: 'fast-ssd',
  folder: '/srv/new',
  level: 'verbose',
};

/** A repository with a distinct secret in each of many places. `seed` tells the secrets of two revisions apart. */
export function planted(seed: number, settings: typeof OLD_SETTINGS) {
  const canaries: string[] = [];
  const keep = (text) => (canaries.push(String(text)), text);
  const letters = (number) => String(number).replace(/\d/g, (digit) => 'bcdfghjklm'[digit]);
  /** It has the form of an ordinary word, so only its place can hide it. */
  const word = () => keep(`zq${letters(seed * 1000 + canaries.length)}`);
  const token = () => keep(`Zq${seed}x9K${canaries.length}vB7mT2pLw4Rd8`);
  const pin = () => keep(70_000 + seed * 1000 + canaries.length);
  const secret = (name) =>
    object('v1', 'Secret', name, {
      stringData: { host: `${word()}.example.com`, port: String(pin()) },
      data: { name: btoa(word()) },
    });

  const container = {
    name: 'main',
    image: 'example.com/web:1.0',
    command: ['sh', '-c', `mysql -u root -p${word()} && login --password ${pin()}`],
    args: [
      ...['--password', word(), '--token', String(pin()), '-p', String(pin()), `-p${word()}`, `-a${word()}`],
      ...[
        `--db-pass=${pin()}`,
        `--anything=${word()}`,
        word(),
        '-H',
        `X-Auth: ${word()}`,
        'requirepass',
        String(pin()),
      ],
      `--log-level=${settings.level}`,
    ],
    env: env({
      MYSQL_PWD: word(),
      DB_PASS: String(pin()),
      SECRET_KEY: `${word()}.io`,
      SECRET_KEY_BASE: `/${word()}`,
      ANYTHING: word(),
      DB_URL: `postgres://app:${word()}@db.example.com/app`,
      SLASHED_URL: `postgres://app:${word()}/${word()}@db.example.com/app`,
      DB_HOST: `app:${word()}@tcp(db:3306)/app`,
      JDBC: `jdbc:sqlserver://db.example.com;user=app;pwd=${word()}`,
      CONNECTION: `Server=db;User Id=app;Password=${word()};`,
      FEED_URL: `https://example.com/feed?k=${word()}`,
      ALERT_URL: `https://hooks.example.com/services/${token()}`,
      GIT_REPO: `https://${word()}@example.com/a.git`,
      APP_NAME: token(),
    }),
    livenessProbe: { httpGet: { path: `/health?token=${word()}`, httpHeaders: env({ 'X-Probe': word() }) } },
  };
  const side = {
    name: 'side',
    image: `example.com/side:${settings.tag}`,
    volumeMounts: [{ name: 'cache', mountPath: settings.folder }],
  };
  const pod = { containers: [side, container], volumes: [{ name: 'cache', emptyDir: {} }] };
  const applied = secret('applied');
  const plain = documents(
    object(
      'apps/v1',
      'Deployment',
      'web',
      { spec: { replicas: settings.replicas, template: { spec: pod } } },
      { annotations: { 'example.com/note': word() } },
    ),
    {
      ...applied,
      metadata: {
        name: 'applied',
        annotations: { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(applied) },
      },
    },
    object('v1', 'ConfigMap', 'files', {
      data: {
        pass: word(),
        anything: token(),
        'secret.yaml': toYaml(secret('in-string')),
        'secret.json': JSON.stringify(secret('in-json'), null, 2),
        'app.ini': `[db]\npwd = ${pin()}\nlevel = ${settings.level}\n`,
        'redis.conf': `port 6379\nrequirepass ${word()}\nmasterauth ${pin()}\n`,
        'users.txt': `admin:${word()}\nuser:${word()}\n`,
        'pod.yaml': toYaml({
          env: env({ DB_PASS: pin() }),
          args: ['--password', pin()],
          password: `name: ${word()}\n`,
        }),
        'run.sh': `export PGPASSWORD=${word()}\ncurl -u admin:${word()} \\\n  --password \\\n  ${pin()}\n`,
      },
    }),
    object('example.com/v1', 'Policy', 'nested', {
      spec: {
        templates: [{ definition: secret('nested') }],
        anything: word(),
        auth: { admin: pin() },
        storageClassName: settings.tier,
      },
    }),
    object('storage.k8s.io/v1', 'StorageClass', 'share', {
      provisioner: 'example.com/share',
      parameters: { adminPwd: word(), resturl: `https://me:${word()}@example.com` },
      mountOptions: [`user=me,pass=${word()}`],
    }),
  );

  const templates = {
    secret:
      'apiVersion: v1\nkind: Secret\nmetadata: { name: given }\nstringData: { a: {{ .Values.fallback | quote }} }\n',
    pod: `apiVersion: v1\nkind: Pod\nmetadata: { name: tool }\nspec:\n  containers:\n    - { name: main, image: tool:1.0, args: ["--name={{ .Values.fallback }}", {{ .Values.anything | b64enc | quote }}] }\n`,
    extra: '{{ range .Values.extraObjects }}\n---\n{{ toYaml . }}{{ end }}',
  };
  const helm = {
    values: toYaml({ anything: word(), db: { pwd: pin() }, persistence: { size: settings.size } }),
    parameters: env({ 'db.pass': String(pin()), other: word() }),
  };
  const patches = [
    { patch: toYaml(object('v1', 'Secret', 'patched', { stringData: { host: `${word()}.example.com` } })) },
    {
      target: { kind: 'Secret' },
      patch: toYaml([{ op: 'add', path: '/stringData/port', value: String(pin()) }]),
    },
    {
      target: { kind: 'Secret' },
      patch: JSON.stringify([{ op: 'add', path: '/stringData/name', value: word() }]),
    },
  ];
  const files = {
    'root.yaml': application('root', folder('apps')),
    'apps/all.yaml': documents(
      application('plain', folder('plain')),
      application('text', folder('chart', { helm }), { destination: { namespace: 'text' } }),
      application(
        'extra',
        folder('chart', { helm: { valuesObject: { anything: word(), extraObjects: [secret('extra')] } } }),
      ),
      application('patched', folder('base', { kustomize: { patches } })),
      application(
        'plugin',
        folder('odd', {
          plugin: {
            name: 'odd',
            env: env({ A: word() }),
            parameters: [{ name: 'pw', string: String(pin()) }],
          },
        }),
      ),
      application('remote', {
        repoURL: `https://me:${word()}@charts.example.com/a?token=${word()}`,
        chart: 'a',
        targetRevision: '1.0.0',
      }),
      application('git', {
        repoURL: `https://${token()}@git.example.com/other.git`,
        path: 'a',
        targetRevision: 'main',
      }),
    ),
    'plain/all.yaml': plain,
    'odd/input.txt': 'input',
    'base/kustomization.yaml': { resources: ['secret.yaml'] },
    'base/secret.yaml': object('v1', 'Secret', 'patched', { stringData: { a: word() } }),
    ...under('chart', {
      ...chartFiles('app', '1.0.0', templates),
      'values.yaml': { fallback: word(), anything: '', extraObjects: [] },
    }),
  };
  return { files, canaries, word };
}
