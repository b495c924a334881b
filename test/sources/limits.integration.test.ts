import { chmodSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { run } from '../../src/load/tree/process';
import { chartFiles, under } from '../support/charts';
import { describeWith } from '../support/tools';
import { folderApp, NEEDS, repository, settings, toolsEnv } from './support';

/** Just past the limit, so that a regression costs seconds and not the machine. */
const ALIASES = `a: &a ${'x'.repeat(100_000)}\nb: [${Array(90).fill('*a')}]\n`;
const HEADER = 'apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n';
const OBJECT = HEADER + ALIASES;
const kustomized = (kustomization, files = {}, source = {}) => ({
  'apps/db.yaml': folderApp('db', 'db', source),
  ...under('db', {
    'kustomization.yaml': { resources: ['a.yaml'], ...kustomization },
    'a.yaml': HEADER,
    ...files,
  }),
});
const chart = (files) => ({
  ...chartFiles('db', '1.0.0', { a: settings('a') }),
  'values.yaml': '{}',
  ...files,
});
const released = (files, helm = {}) => ({
  'apps/db.yaml': folderApp('db', 'db', { helm }),
  ...under('db', chart(files)),
});
const inflated = (files) => kustomized({ helmCharts: [{ name: 'db' }] }, under('charts/db', chart(files)));

describeWith(NEEDS, 'the limits for what Helm and Kustomize read', () => {
  const env = toolsEnv();
  const check = (workspace, more = {}, ...args) =>
    workspace.run(['check', 'root.yaml', '--offline', '--format', 'json', ...args], {
      env: { ...env, ...more },
    });

  test.concurrent.each([
    ['a resource', kustomized({}, { 'a.yaml': OBJECT }), 'db/a.yaml: Aliases'],
    [
      'deep nesting',
      kustomized({}, { 'a.yaml': `${HEADER}a: ${'['.repeat(200)}${']'.repeat(200)}` }),
      'db/a.yaml: The nesting',
    ],
    ['a patch', kustomized({ patches: [{ path: 'p.yaml' }] }, { 'p.yaml': OBJECT }), 'db/p.yaml: Aliases'],
    ['an inline patch', kustomized({ patches: [{ patch: OBJECT }] }), 'inline patch for db: Aliases'],
    [
      "the Application's patch",
      kustomized({}, {}, { kustomize: { patches: [{ patch: OBJECT }] } }),
      'inline patch for db',
    ],
    ['a kustomization', kustomized({}, { 'kustomization.yaml': ALIASES }), 'db/kustomization.yaml: Aliases'],
    ['a CRD of an inflated chart', inflated({ 'crds/a.yaml': OBJECT }), 'db/crds/a.yaml: Aliases'],
    ["a chart's values", released({ 'values.yaml': ALIASES }), 'db/values.yaml: Aliases'],
    [
      'a template with actions',
      released({ 'templates/b.yaml': `{{- if true }}\n${OBJECT}c: {{ .Values.c }}\n{{- end }}` }),
      'db/templates/b.yaml: Aliases',
    ],
    [
      'what a template prints',
      released({
        'templates/b.yaml': `${HEADER}a: &a {{ repeat 100000 "x" }}\nb: [{{ repeat 90 (print "*" "a,") }}]`,
      }),
      'The output of db/templates/b.yaml: Aliases',
    ],
    [
      'a subchart',
      released(under('charts/sub', { ...chartFiles('sub', '1.0.0', {}), 'values.yaml': ALIASES })),
      'db/charts/sub/values.yaml',
    ],
    [
      'a values file',
      released({ 'more.yaml': ALIASES }, { valueFiles: ['more.yaml'] }),
      'more.yaml, line 2: Aliases',
    ],
    ['inline values', released({}, { values: ALIASES }), 'helm.values, line 2: Aliases'],
  ])('%s past a limit is refused by name', async (_, files, message) => {
    const { code, json } = await check(repository(files));
    expect({ code, findings: json.findings }).toMatchObject({
      code: 1,
      findings: [{ rule: 'past-limit', message: expect.stringContaining(message) }],
    });
  });

  test('ordinary aliases, and a file that is no YAML, are built', async () => {
    const files = { 'a.yaml': `${HEADER}a: &a [x]\nb: *a\n`, 'main.c': 'int *a = &a; {[}' };
    const { code, json } = await check(
      repository(kustomized({ configMapGenerator: [{ name: 'c', files: ['main.c'] }] }, files)),
    );
    expect({ code, applications: json.applications }).toMatchObject({
      code: 0,
      applications: [{}, { rendered: true }],
    });
  });

  test.each([
    [
      'is killed',
      released({}),
      'process.kill(process.pid, "SIGKILL")',
      'helm template of db was ended by SIGKILL',
    ],
    [
      'is killed below Kustomize',
      inflated({}),
      'process.kill(process.pid, "SIGKILL")',
      'Helm was killed or crashed (signal: killed)',
    ],
    ['takes too long', released({}), 'setTimeout(() => {}, 60_000)', 'helm template of db timed out'],
  ])('a Helm that %s is reported as that', async (_, files, script, message) => {
    const workspace = repository(files);
    const helm = `#!${process.execPath}\nif (process.argv[2] === 'version') console.log('v4.0.0'); else ${script};\n`;
    writeFileSync(workspace.path('helm'), helm);
    chmodSync(workspace.path('helm'), 0o755);
    const { code, stdout, stderr } = await check(
      workspace,
      { PATH: `${workspace.root}${delimiter}${env.PATH}` },
      '--timeout',
      '3',
    );
    expect(code).toBe(2);
    expect(stdout + stderr).toContain(message);
    expect(stdout + stderr).not.toContain('network');
  });

  (process.platform === 'linux' ? test : test.skip)(
    'a program is ended when it needs too much memory',
    async () => {
      const script = 'const held = Buffer.alloc(200 * 2 ** 20, 1); setTimeout(() => held, 20_000)';
      await expect(
        run(process.execPath, ['-e', script], { maxMemory: 128 * 2 ** 20, label: 'It' }),
      ).rejects.toThrow('It needs more memory than the limit of 128 MiB.');
    },
  );
});
