import { symlinkSync } from 'node:fs';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { brief, HELM, NFS } from '../support/components';
import { findingsOf, generate, valuesOf } from '../support/generate';
import { PROJECT, SETTINGS, Workspace } from '../support/workspace';

const CLEAN = `kubernetes: "1.30"
components:
  nfs:
    type: csi-driver-nfs
    version: 4.13.1
    server: nas
    share: /données
    labels: { backup: "yes", "on": "1.10" }
    values:
      note: |
        two
        lines
    storageClasses:
      fast: { mountPermissions: "0750" }
      slow: {}
`;

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['document markers', `---\n${CLEAN}...\n---\n# the end\n`],
  ['no quotes', CLEAN.replaceAll('"', '')],
  [
    'empty sections',
    `${CLEAN.replace('slow: {}', 'slow:')}    sync:\n    project: ~\nnamespaces:\nallow:\nargocd:\n`,
  ],
  [
    'anchors under x- keys',
    `x-base: &base { type: csi-driver-nfs }\n${CLEAN.replace('type: csi-driver-nfs', '<<: *base\n    x-note: 1')}  x-off: {}\n`,
  ],
  ['JSON', JSON.stringify(load(CLEAN), null, '\t')],
])('a file with %s gives the same result', async (_, text) => {
  const objects = await generate(text);
  expect(objects).toEqual(await generate(CLEAN));
  expect(objects['classes/storageclass-fast'].parameters.mountPermissions).toBe('0750');
});

test('.yml and a file of comments are clusters; other files are not', async () => {
  const files = {
    'stowage.yaml': SETTINGS,
    'clusters/a.yml': '# soon\n',
    'clusters/README.md': '[',
    'clusters/._a.yml': '\0',
  };
  expect((await new Workspace(files).synth()).data!.clusters).toEqual(['a']);
});

test('kubernetes: 1.30 is not 1.3', async () => {
  const cluster = (version) =>
    `kubernetes: ${version}\ndistribution: eks\ncomponents: { s: { type: static, storageClasses: { a: { default: true } } } }`;
  expect(await findingsOf(cluster('1.30'))).toEqual([]);
  expect(brief(await findingsOf(cluster('1.29')))).toEqual(['error multiple-default-classes StorageClass/a']);
});

test.each([
  ['a tab', 'components:\n\tnfs: {}\n', 2, /tab/],
  [
    'a duplicate key',
    'components: {}\nkubernetes: 1.30\ncomponents: {}\n',
    3,
    /duplicate of the one on line 1/,
  ],
  ['a no-break space', 'distribution:\u00a0k3s\ncomponents: {}\n', 1, /no-break/],
  ['two documents', 'components: {}\n---\nkubernetes: 1.30\n', 3, /second document/],
  ['a list', '- a\n', 1, /must hold a map/],
  ['an open quote', 'kubernetes: "1.30\n', 2, /not valid YAML/],
  ['a template', 'components:\n  a: {{ x }}\n', 2, /used as a key/],
  [
    'an alias of itself',
    'x-a: &a [*a]\n',
    1,
    /anchor that is not defined above it, or that contains the alias/,
  ],
  ['infinity', 'x-a: .inf\n', 1, /cannot hold/],
  ['UTF-16', Buffer.from('\uFEFFkubernetes: 1.30', 'utf16le'), undefined, /not UTF-8/],
])('%s is reported with its line', async (_, text, line, message) => {
  expect(await findingsOf(text)).toMatchObject([
    { rule: 'unreadable-file', file: 'clusters/test.yaml', line, message: expect.stringMatching(message) },
  ]);
});

test('every finding comes at once, with line and fix, and dist/ stays', async () => {
  const workspace = await Workspace.withCluster(CLEAN).mustSynth();
  const before = workspace.tree();
  workspace.write({
    'clusters/test.yaml': `distrobution: k3s
components:
  a:
    type: csi-driver-nfs
    version: latest
    server: nas
    share: /export
    storageClasses:
      fast:
        reclaimPolicy: Retian
        mountOptions: soft
  b:
    type: nfs-sub
  c:
    type: hetzner-csi
    verison: 2.21.2
`,
    'clusters/other.yaml': 'components: [',
  });
  const { code, stdout, stderr } = await workspace.run(['synth']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(stdout.match(/^\S+ {2}error {2}\S+/gm)).toEqual([
    'clusters/other.yaml:1  error  unreadable-file',
    'clusters/test.yaml:1  error  unknown-key',
    'clusters/test.yaml:5  error  floating-version',
    'clusters/test.yaml:10  error  invalid-value',
    'clusters/test.yaml:11  error  invalid-value',
    'clusters/test.yaml:13  error  invalid-value',
    'clusters/test.yaml:16  error  unknown-key',
  ]);
  for (const word of ['distribution', 'Retain', 'nfs-subdir', 'version'])
    expect(stdout).toContain(`Did you mean ${word}?`);
  expect(workspace.tree()).toEqual(before);
});

describe('layers', () => {
  const settings = (defaults) => ({ 'stowage.yaml': `${SETTINGS}defaults: ${JSON.stringify(defaults)}\n` });

  test('maps merge and lists replace: defaults, then driver, files in order, and values', async () => {
    const files = {
      ...settings({
        components: { one: { ...NFS, values: { a: 'defaults', list: [1, 2], map: { x: 1 } } } },
      }),
      'values/1.yaml': { b: 1, c: 1, storageClass: { create: true } },
      'values/2 é.yaml': '\uFEFFc: 2\r\nd: 2\r\n',
      'values/3.yaml': '# nothing yet\n',
    };
    const component = {
      valuesFiles: ['values/1.yaml', 'values/2 é.yaml', 'values/3.yaml'],
      values: { d: 3, list: [3], map: { y: 2 } },
    };
    expect(await valuesOf(component, {}, files)).toEqual({
      a: 'defaults',
      b: 1,
      c: 2,
      d: 3,
      list: [3],
      map: { x: 1, y: 2 },
      storageClass: { create: true },
    });
  });

  test('an empty section keeps the default, and a written null removes it', async () => {
    const files = settings({ components: { one: NFS } });
    expect(await generate('components:\n', files)).toHaveProperty(['apps/application-one']);
    expect(await generate('components:\n  one: null\n', files)).not.toHaveProperty(['apps/application-one']);
  });

  test('a mistake in the defaults is reported once, where it is', async () => {
    const findings = await findingsOf({}, { ...settings({ kuberentes: '1.30' }), 'clusters/other.yaml': {} });
    expect(findings).toMatchObject([{ rule: 'unknown-key', file: 'stowage.yaml', line: 4 }]);
  });

  test('a finding in a values file has the line there', async () => {
    const findings = await findingsOf(
      { components: { one: { ...HELM, valuesFiles: ['v.yaml'] } } },
      { 'v.yaml': 'a: 1\nauth:\n  password: abc\n' },
    );
    expect(findings).toMatchObject([{ rule: 'literal-secret', file: 'v.yaml', line: 3 }]);
  });
});

describe('files outside the repository', () => {
  const outside = new Workspace({ 'v.yaml': 'leaked: true\n' });
  const using = (file) => Workspace.withCluster({ components: { one: { ...HELM, valuesFiles: [file] } } });

  test.each([
    outside.path('v.yaml'),
    `..${outside.path('v.yaml').replace(/.*(?=\/[^/]+\/v\.yaml)/, '')}`,
    'link.yaml',
    '.git/v.yaml',
  ])('%s is refused', async (file) => {
    const workspace = using(file).write({ '.git/v.yaml': 'leaked: true\n' });
    symlinkSync(outside.path('v.yaml'), workspace.path('link.yaml'));
    expect((await workspace.synth()).findings).toMatchObject([
      { rule: 'unreadable-file', message: expect.stringContaining('outside the repository') },
    ]);
  });

  test('the rest of a monorepo is not outside', async () => {
    const top = new Workspace({ 'v.yaml': 'shared: true\n', '.git/HEAD': '' });
    const files = {
      'stowage.yaml': `${SETTINGS}  path: my storage\n`,
      'clusters/a.yaml': { components: { one: { ...HELM, valuesFiles: ['../v.yaml'] } } },
    };
    const workspace = await new Workspace(files, top.path('my storage')).mustSynth();
    expect(workspace.object('a/apps/application-one').spec.source.helm.valuesObject).toEqual({
      shared: true,
    });
  });
});

test.each([
  [{}, 'no-clusters'],
  [{ 'clusters/a.yaml': {}, 'clusters/a.yml': {} }, 'duplicate-name'],
  [{ 'clusters/My Cluster.yaml': {} }, 'invalid-name'],
  [{ 'clusters/a.yaml': {}, 'stowage.yaml': '# empty' }, 'invalid-value'],
  [
    { 'clusters/a.yaml': {}, 'stowage.yaml': 'repo: { url: "https://me:pw@git.example.com/a" }' },
    'invalid-value',
  ],
])('%j is %s', async (files, rule) => {
  const workspace = new Workspace({ 'stowage.yaml': SETTINGS, ...files });
  expect((await workspace.synth()).findings).toMatchObject([{ rule }]);
  expect(workspace.tree()).toEqual({});
});

test('__proto__ and constructor are plain data everywhere', async () => {
  const odd = '{ __proto__: { polluted: 1 }, constructor: a, toString: b }';
  const text = `components:
  constructor:
    type: helm
    version: 1.2.3
    source: { repo: https://charts.example.com, chart: smb }
    labels: { constructor: a }
    values: ${odd}
    storageClasses:
      constructor: { provisioner: smb, parameters: { __proto__: a, constructor: b } }
`;
  const objects = await generate(text);
  const entries = (value) => JSON.stringify(Object.entries(value).sort());
  expect(entries(objects['apps/application-constructor'].spec.source.helm.valuesObject)).toBe(
    entries(load(odd)),
  );
  expect(entries(objects['classes/storageclass-constructor'].parameters)).toBe(
    '[["__proto__","a"],["constructor","b"]]',
  );
  expect(brief(await findingsOf('__proto__: { kubernetes: 1 }'))).toEqual(['error unknown-key Cluster/test']);
  expect({}).not.toHaveProperty('polluted');
});

test('the editor schema takes the examples, and refuses a misspelt key', () => {
  const project = new Workspace({}, PROJECT);
  const ajv = new Ajv({ strict: false });
  for (const name of ['cluster.json', 'stowage.json'])
    ajv.addSchema(JSON.parse(project.read(`schema/${name}`)), name);
  for (const text of Object.values(project.tree('clusters'))) {
    expect(text).toMatch(/^# yaml-language-server: \$schema=\.\.\/schema\/cluster\.json/);
    expect(ajv.validate('cluster.json', load(text)) || ajv.errors).toBe(true);
  }
  expect(ajv.validate('stowage.json', load(project.read('stowage.yaml')))).toBe(true);
  expect(ajv.validate('cluster.json', load(CLEAN.replaceAll('"', '')))).toBe(true);
  expect(ajv.validate('cluster.json', load(CLEAN.replace('share', 'shrae')))).toBe(false);
});

test.each(['\n', '\r\n', '\r'])('a finding has its line when lines end in %j', async (end) => {
  const text = CLEAN.replace('server:', 'sever:').replaceAll('\n', end);
  const { findings } = await Workspace.withCluster(text).synth();
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'unknown-key', line: 6 }));
});
