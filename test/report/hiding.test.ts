import { formatPath } from '../../core/data';
import { hideSecrets, possibleSecrets } from '../../core/hiding';
import { parseYaml } from '../../src/load/yaml/parse';
import { jsonText } from '../../src/report/report';
import { printable } from '../../src/report/style';

const password = `Zq8 <it's> "é"/&\\Kx`;

test.each([
  password,
  password.toUpperCase(),
  'Zq8+%3Cit%27s%3E+%22%C3%A9%22%2F%26%5CKx',
  'Zq8%20%3Cit%27s%3E%20%22%C3%A9%22%2F%26%5CKx',
  String.raw`Zq8 \u003cit's\u003e \"é\"/\u0026\\Kx`,
  String.raw`Zq8 <it\'s> "é"/&\\Kx`,
  'Zq8 &lt;it&#39;s&gt; &#34;é&#34;/&amp;\\Kx',
  JSON.stringify(JSON.stringify(password).slice(1, -1)).slice(1, -1),
  Buffer.from(password).toString('hex'),
  btoa(Buffer.from(password).toString('base64')),
])('a password is hidden as %s', (form) => {
  expect(hideSecrets(`bad ${form} given`, { password })).toBe('bad (hidden) given');
});

test.each(['a:', 'ab:', 'abc:'])('a password is hidden in the base64 of %s and itself', (user) => {
  const encoded = Buffer.from(`${user}${password}`).toString('base64');
  expect(hideSecrets(encoded, { password })).toMatch(/^.{1,6}\(hidden\).{0,3}$/);
});

test.each([
  ["unknown anchor 'ab' referenced", '*ab cd', "unknown anchor '(hidden)' referenced"],
  ['function "sesame" not defined', 'open{{sesame}}', 'function "(hidden)" not defined'],
  ['cannot decode !!str `abracad...`', '!!int abracadabra', 'cannot decode !!str `(hidden)...`'],
  ['no user k3jx9q here', 'k3jx9q:abc', 'no user (hidden) here'],
  ['bad key: line two', 'line one\n  line two\n', 'bad key: (hidden)'],
])('a piece of a value is hidden in: %s', (message, phrase, expected) => {
  expect(hideSecrets(message, {}, possibleSecrets({ phrase }))).toBe(expected);
});

test('without a render, only evident settings are cleared', () => {
  const settings = {
    replicas: 3,
    enabled: true,
    logLevel: 'debug',
    image: { repository: 'example/app', tag: '16.4-alpine' },
    nfs: { server: 'nas.example.com', path: '/export/a' },
    resources: { limits: { memory: '512Mi' } },
    existingSecret: 'db-login',
  };
  const others = { phrase: 'open sesame', pin: 123456, env: [{ name: 'SALT', value: 'pepper' }] };
  expect(possibleSecrets({ ...settings, ...others })).toEqual(['open sesame', '123456', 'pepper']);
});

test.each([
  ['password:hunter2', 'a["password:(hidden)"]'],
  ['token=hunter2', 'a["token=(hidden)"]'],
  ['registry.example.com:5000', 'a["registry.example.com:5000"]'],
  ['https://example.com', 'a["https://example.com"]'],
])('the key %s is named as %s', (key, expected) => expect(formatPath(['a', key])).toBe(expected));

test.each([
  'a: {password:hunter2}',
  'a: { user: me, phrase:hunter2 , b: c }',
  'a: {password:"hunter2"}',
  'password: !hunter2^',
  'password: !hunter2!x',
  'password: *hunter2',
])('%s is refused without a quote', (text) => {
  expect(() => parseYaml(text)).toThrow(/^(?!.*hunter2)/s);
});

test.each(['a: {replicas:2}', 'a: {"system:masters"}', 'system:masters:', 'a: [password:abcd]'])(
  '%s is read',
  (text) => expect(parseYaml(text)).toHaveLength(1),
);

test('no text is an order to a CI runner', () => {
  expect(printable('::error::a\n \t::stop-commands::b\nc ##[error]d\n::1 localhost')).toBe(
    '\\::error::a\n \t\\::stop-commands::b\nc ##\\[error]d\n::1 localhost',
  );
  const json = jsonText({ message: '##[error]a' });
  expect([json.includes('##['), JSON.parse(json)]).toEqual([false, { message: '##[error]a' }]);
});
