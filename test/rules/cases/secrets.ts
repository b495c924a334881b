import { RANDOM } from '../../../core/model/resource';
import { application, CHARTS } from '../../support/manifests';
import { object, rendered } from './given';
import { container, edit, EMPTY, env, workload } from './pods';

const secret = (stringData, name = 'login') => object('v1', 'Secret', name, { stringData });
const random = (key) => object('v1', 'Secret', 'login', { data: { [key]: RANDOM } });
const reading = (name, key = 'password') => ({
  env: [{ name, valueFrom: { secretKeyRef: { name: 'login', key } } }],
});
const WHOLE = { envFrom: [{ secretRef: { name: 'login' } }] };
const postgres = (fields = reading('POSTGRES_PASSWORD') as object, options = {}) =>
  workload(container('postgres:16', '/var/lib/postgresql/data', fields), options);
const app = (fields, options = {}) => workload(container('example.com/app:1', '/data', fields), options);
const storageClass = (encrypted, name = 'login') =>
  object('storage.k8s.io/v1', 'StorageClass', 'safe', {
    provisioner: 'driver.longhorn.io',
    parameters: {
      encrypted,
      'csi.storage.k8s.io/node-stage-secret-name': name,
      'csi.storage.k8s.io/node-stage-secret-namespace': '${pvc.namespace}',
    },
  });
const SAFE = storageClass('true');
const ignoringBy = (fields, ...syncOptions) => ({
  written: [
    application('one', CHARTS.other, {
      ignoreDifferences: [{ kind: 'Secret', ...fields }],
      syncPolicy: { syncOptions },
    }),
  ],
  ...rendered(random('password'), postgres()),
});
const ignoring = (...syncOptions) => ignoringBy({ jsonPointers: ['/data'] }, ...syncOptions);
const ignoringByJq = (expression) =>
  ignoringBy({ jqPathExpressions: [expression] }, 'RespectIgnoreDifferences=true');
const sealed = (encryptedData) =>
  object('bitnami.com/v1alpha1', 'SealedSecret', 'login', { spec: { encryptedData } });
const external = (target = {}) =>
  object('external-secrets.io/v1', 'ExternalSecret', 'fetch', {
    spec: { target: { name: 'login', ...target } },
  });
const KEY = secret({ CRYPTO_KEY_VALUE: 'first', CRYPTO_PBKDF: 'argon2i' });
const KEYED = app(reading('ENCRYPTION_KEY'));
const [ERROR, WARNING] = ['error Secret/login', 'warning Secret/login'];

export const TABLES = {
  'unstable-secret': [
    [
      "a database's password",
      rendered(random('password'), postgres()),
      ERROR,
      /Deployment\/db keeps the first/,
    ],
    ['one among all the variables', rendered(random('POSTGRES_PASSWORD'), postgres(WHOLE)), ERROR],
    ['one in the pod', rendered(postgres(env({ POSTGRES_PASSWORD: RANDOM }))), 'error Deployment/db'],
    ['a fixed one', rendered(secret({ password: 'fixed' }), postgres())],
    ['one that the database does not read', rendered(random('other-password'), postgres())],
    ['a database that forgets', rendered(random('password'), postgres(undefined, { data: EMPTY }))],
    [
      'one that is read at each start',
      rendered(random('password'), workload(container('redis:7', '/data', reading('REDIS_PASSWORD')))),
    ],
    ['one of an unknown program', rendered(random('password'), app(reading('ADMIN_PASSWORD'))), WARNING],
    ['the salted hash of one', rendered(random('REGISTRY_HTPASSWD'), app(WHOLE))],
    ['one that Argo CD leaves alone', ignoring('RespectIgnoreDifferences=true')],
    ['one that a quoted jq key has it leave alone', ignoringByJq('.data["password"]')],
    ['one beside the key that jq names', ignoringByJq('.data["other"]'), ERROR],
    ['one that it only does not show', ignoring(), ERROR],
    [
      "a program's encryption key",
      rendered(random('k'), app(reading('APP_ENCRYPTION_KEY', 'k'))),
      ERROR,
      /never be read/,
    ],
    ['one with no data in sight', rendered(random('encryption-key'), app(WHOLE, { data: EMPTY })), WARNING],
    ['a key for cookies', rendered(random('cookie-encryption-key'), app(WHOLE))],
    ['a certificate', rendered(random('tls.key'), app(WHOLE))],
    ['the key of a class', rendered(random('value'), SAFE), ERROR, /StorageClass\/safe/],
    ['a change to such a release', edit(postgres(), [random('password'), postgres()]), ERROR],
    ['a change that fixes the password', edit([random('password'), postgres()], postgres())],
  ],

  'encryption-key-lost': [
    ['the Secret of a class', edit([KEY, SAFE], SAFE), ERROR, /will be deleted.*StorageClass\/safe/],
    [
      'one for each claim',
      edit(
        [secret({ a: 'b' }, 'db-key'), storageClass('true', '${pvc.name}-key')],
        storageClass('true', '${pvc.name}-key'),
      ),
      'error Secret/db-key',
    ],
    [
      'another Secret beside such a class',
      edit([secret({ a: 'b' }), storageClass('true', '${pvc.name}')], storageClass('true', '${pvc.name}')),
    ],
    [
      'the login of a class that does not encrypt',
      edit([secret({ a: 'b' }), storageClass('false')], storageClass('false')),
    ],
    ['a key whose class is elsewhere', edit(KEY, []), ERROR],
    ['another key', edit(KEY, secret({ CRYPTO_KEY_VALUE: 'second' })), ERROR, /^(?!.*(first|second))/],
    [
      'the same key in base64',
      edit(KEY, object('v1', 'Secret', 'login', { data: { CRYPTO_KEY_VALUE: btoa('first') } })),
    ],
    ['another entry beside the key', edit([KEY, SAFE], [secret({ CRYPTO_KEY_VALUE: 'first' }), SAFE])],
    ['a SealedSecret', edit([sealed({ key: 'a' }), SAFE], SAFE), 'error SealedSecret/login'],
    [
      'one that is sealed anew',
      edit([sealed({ key: 'a' }), SAFE], [sealed({ key: 'b' }), SAFE]),
      'warning SealedSecret/login',
    ],
    ['an ExternalSecret whose reader stays', edit([external(), KEYED], KEYED), 'error ExternalSecret/fetch'],
    ['one that goes with its reader', edit([external(), KEYED], SAFE), 'warning ExternalSecret/fetch'],
    ['an ExternalSecret', edit([external(), SAFE], SAFE), 'error ExternalSecret/fetch'],
    [
      'one that leaves its Secret',
      edit([external({ creationPolicy: 'Orphan' }), SAFE], SAFE),
      'warning ExternalSecret/fetch',
    ],
    ['a Secret that gives way to one', edit([KEY, SAFE], [external(), SAFE]), WARNING],
    ["a program's key", edit([secret({ k: 'a' }), app(reading('ENCRYPTION_KEY', 'k'))], app({})), ERROR],
    ['a password', edit([secret({ password: 'a' }), postgres()], postgres())],
  ],
};
