import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { application, CHARTS } from '../support/manifests';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';

/* Each made-up secret has MARK in it, and lies under a key that does not give it away. */
const MARK = 'zqkx';
const [OLD, NEW] = [`${MARK} old/é&1`, `${MARK} new/é&2`];
const secret = (value) => `apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData:\n  a: ${value}\n`;
const STORES = secret('{{ .Values.phrase | quote }}');
const DIFF = ['diff', '--base', 'HEAD'];

describeWith(HELM_NEEDS, 'secrets', () => {
  const env = helmEnv();
  const cluster = (values) => ({ components: { one: component('app', { values }) } });
  const chart = (templates) => under('charts/app-1.0.0', chartFiles('app', '1.0.0', templates));

  async function changed(templates, before, after) {
    const workspace = (await Workspace.withCluster(cluster(before), chart(templates)).mustSynth()).commit();
    return workspace.write({ 'clusters/test.yaml': cluster(after) }).mustSynth();
  }

  /** All that a command prints, in each of its formats. */
  async function printed(workspace, args) {
    const formats = ['text', 'json', 'github', ...(args[0] === 'diff' ? ['markdown'] : [])];
    const runs = await Promise.all(
      formats.map((format) => workspace.run([...args, '--charts', 'charts', '--format', format], { env })),
    );
    return runs.map(({ stdout, stderr }) => stdout + stderr);
  }

  async function expectHidden(workspace, args, shown) {
    for (const text of await printed(workspace, args)) {
      expect(text).toContain(shown);
      expect(text).not.toContain(MARK);
    }
  }

  test.each([
    ["a chart's own message", '{{ fail (print "too weak: " .Values.phrase) }}', NEW, 'too weak'],
    [
      'a message that encodes it',
      '{{ fail (print "too weak: " (urlquery .Values.phrase)) }}',
      NEW,
      'too weak',
    ],
    ['the error for an anchor', '{{ .Values.phrase }}', `*${MARK} rest`, 'unknown anchor'],
    ['the error of tpl', '{{ tpl .Values.phrase . }}', `a{{${MARK}}}b`, 'not defined'],
  ])('a value stays out of %s', async (_, template, phrase, shown) => {
    const broken = `{{ if .Values.strict }}${secret(template)}{{ else }}${STORES}{{ end }}`;
    const workspace = await changed({ broken }, { phrase: OLD }, { phrase, strict: true });
    await expectHidden(workspace, ['check'], shown);
    await expectHidden(workspace, DIFF, shown);
  });

  test('with --no-render a setting is shown, and what may be a secret is not', async () => {
    const values = (phrase, logLevel) => ({ phrase, logLevel, users: [{ phrase }] });
    const workspace = await changed({ STORES }, values(OLD, 'info'), values(NEW, 'verbose'));
    await expectHidden(workspace, [...DIFF, '--no-render'], 'verbose');
  });

  test.each([
    ['urlquery .Values.phrase', MARK],
    ['toJson .Values.phrase', MARK],
    ['b64enc .Values.phrase', btoa(MARK).slice(0, 5)],
    ['print "a:" .Values.phrase | b64enc', btoa(`a:${MARK}`)],
    ['b32enc .Values.phrase', 'PJYWW6'],
  ])('a value stays hidden after %s', async (encode, form) => {
    const encoded = `{{ ${encode} | quote }}`;
    const templates = { s: secret(encoded), c: configMap('c', `a: ${encoded}\nb: {{ .Values.motto }}`) };
    const workspace = await changed(
      templates,
      { phrase: OLD, motto: 'info' },
      { phrase: NEW, motto: 'debug' },
    );
    const { stdout } = await workspace.run([...DIFF, '--charts', 'charts'], { env });
    expect(stdout).toContain('data.a: (hidden) → (hidden)\n        data.b: info → debug');
    for (const text of [MARK, form]) expect(stdout).not.toContain(text);
  });

  test('a key that is not separated from its value is an error, which does not quote it', async () => {
    const workspace = await changed({ STORES }, { phrase: OLD }, { auth: 'TYPO' });
    workspace.edit('clusters/test.yaml', /TYPO/, `{password:${MARK}}`);
    await expectHidden(workspace, ['check'], 'is not separated from its value');
    await expectHidden(workspace, DIFF, 'is not separated from its value');
  });

  test("the same in an Application's text of values is a literal secret", async () => {
    const helm = { values: `auth: {password:${MARK}}` };
    const app = application('one', { ...CHARTS.other, chart: 'app', targetRevision: '1.0.0', helm });
    const workspace = new Workspace({ ...chart({ STORES }), 'a.yaml': app });
    await expectHidden(workspace, ['check', 'a.yaml'], 'literal-secret');
  });

  test('no line of a message is a workflow command', async () => {
    const broken = `{{ if .Values.strict }}{{ fail "a\\n::error::b\\n##[error]c" }}{{ end }}${STORES}`;
    const workspace = await changed({ broken }, { phrase: OLD }, { strict: true });
    const [text, json, , markdown] = await printed(workspace, DIFF);
    expect(text).toContain('::error::b');
    for (const output of [text, json, markdown]) expect(output).not.toMatch(/^\s*::|##\[/m);
  });
});
