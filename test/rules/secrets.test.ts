import { findSecrets } from '../../core/secrets';
import { HELM, HETZNER } from '../support/components';
import { Workspace } from '../support/workspace';

const RANDOM = 'k3Jx9Qw7Zp2Lm5Vn8Rt1Yc4B';

test.each([
  { password: 'hunter2' },
  { adminPassword: 123456 },
  { controller: { hcloudToken: { value: 'abc' } } },
  { api_key: 'abc' },
  { secretAccessKey: 'abc' },
  { secretKey: RANDOM },
  { env: [{ name: 'DB_PASSWORD', value: 'abc' }] },
  { tls: { key: '-----BEGIN EC PRIVATE KEY-----\nabc' } },
  { url: 'postgres://app:abc@db.example.com/app' },
  { config: 'user: app\npassword: abc\n' },
  { args: ['--api-token=abc'] },
  { PGPASSWORD: 'abc' },
  { authtoken: 'abc' },
  { password: '$uperSecret1' },
  { options: ['username=bob,password=abc'] },
  { dsn: 'host=a password=abc sslmode=require' },
  { json: '{"user": "a", "password": "abc"}' },
  { url: 'https://example.com/hook?token=abc&a=b' },
  { header: `Authorization: Bearer ${RANDOM}` },
  { 'password:abc': null },
  { password: 'pa$(word' },
  { password: 'changeme-7Hq2' },
  { password: 'your-dog-rex' },
  { encryptedData: { password: 'hunter2' } },
  { config: 'user = $__env{USER}\npassword = abc\n' },
])('%j holds a secret', (values) => expect(findSecrets(values)).toHaveLength(1));

test.each([
  { existingSecret: 'creds', secretName: 'creds', tokenSecret: 'hcloud' },
  { existingSecret: { name: 'creds', password: 'admin-password' } },
  { secretKeys: { adminPasswordKey: 'postgres-password' }, secretKey: 'AWS_SECRET_ACCESS_KEY_2024' },
  { env: [{ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }] },
  { automountServiceAccountToken: true, tokenPath: '/var/run/token', tokenTTL: 3600, bypass: 'cache' },
  { password: '' },
  { config: 'clientSecret: $oidc-secret:clientSecret\nother: { clientSecret: $dex.github.clientSecret }' },
  { a: `f"db://app:{os.environ.get('PW')}@db/a"`, b: '# db://user:password@host:port' },
  { privateKey: 'tls.key', secret: { name: 'hcloud', token: 'HCLOUD_TOKEN' }, 'checksum/secret': RANDOM },
  { script: 'login(password=get("a"))\nrun --password=$PASSWORD', note: 'Basic authentication is off' },
  { password: '${DB_PASSWORD}', token: '<path:secret/data/a#token>', apiKey: '{{ .Values.key }}' },
  { bearerToken: '/var/run/secrets/token' },
  { url: 'ssh://git@git.example.com/a.git', dsn: 'postgres://app:$(PASSWORD)@db/app' },
  { python: 'f"postgresql://{user}:{password}@{host}"' },
  { ca: '-----BEGIN CERTIFICATE-----\nabc' },
  { 'system:masters': null },
  { config: 'client_secret = $__file{/etc/secrets/oauth}\npassword = {{ .password }}' },
  { url: 'postgres://app:$__env{PASSWORD}@db/app' },
  { encryptedData: { password: `AgB${RANDOM}`, secret: RANDOM + RANDOM } },
  { sealed: { password: `Ag${RANDOM.repeat(20)}` } },
  ...[
    '$__file{/etc/secrets/db}',
    '$__env{DB_PASSWORD}',
    'prefix-${DB_PASSWORD}',
    '<path:secret/data/db#password | base64encode>',
    'vault:secret/data/db#password',
    'ref+awssecrets://db/password',
    'os.environ/DB_PASSWORD',
    '!secret db_password',
    '{% raw %}',
    '((db-password))',
    '__DB_PASSWORD__',
    '#{dbPassword}#',
    `ENC[AES256_GCM,data:${RANDOM},iv:${RANDOM},type:str]`,
    'changeme',
    'Replace-Me',
    'your-db-password-here',
    'xxxxxxxx',
    'REDACTED',
  ].map((password) => ({ password })),
])('%j holds none', (values) => expect(findSecrets(values)).toEqual([]));

test.each([
  ['a value', { ...HETZNER, values: { controller: { hcloudToken: { value: RANDOM } } } }],
  ['a prop of the wrong type', { ...HETZNER, tokenSecret: RANDOM }],
  ['a prop of the wrong form', { ...HETZNER, sync: { timeout: RANDOM } }],
  ['a repository', { ...HELM, source: { repo: `https://me:${RANDOM}@charts.example.com`, chart: 'a' } }],
  [
    'a mount option',
    { ...HELM, storageClasses: { a: { provisioner: 'smb', mountOptions: [`password=${RANDOM}`] } } },
  ],
])('a secret in %s fails, and is never echoed', async (_, one) => {
  const workspace = Workspace.withCluster({ components: { one } });
  const { code, stdout, stderr } = await workspace.run(['synth', '--format', 'json']);
  expect(code).toBe(1);
  expect(stdout + stderr).not.toContain(RANDOM);
  expect(workspace.tree()).toEqual({});
});
