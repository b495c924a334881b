import { NEEDS, repository, toolsEnv } from '../sources/support';
import { describeWith } from '../support/tools';
import { SETTINGS } from '../support/workspace';
import { NEW_SETTINGS, OLD_SETTINGS, planted } from './canaries';

const DIFF = ['diff', '--base', 'HEAD', 'root.yaml', '--offline'];

/** A secret as it is, in a URL, and in base64 at each of the three offsets. */
const formsOf = (canary) => [
  canary,
  encodeURIComponent(canary),
  ...[0, 1, 2]
    .map((skipped) => btoa(canary.slice(skipped)).replace(/.?=+$/, ''))
    .filter(({ length }) => length > 5),
];

describeWith(NEEDS, 'a repository with secrets in many places', () => {
  const env = toolsEnv();
  const [before, after] = [planted(1, OLD_SETTINGS), planted(2, NEW_SETTINGS)];
  const changed = () => repository(before.files).write(after.files);
  const leaksIn = (text) => {
    const forms = [...before.canaries, ...after.canaries].flatMap(formsOf);
    // A digest may contain any number.
    const lines = text.replace(/\b[\da-f]{12,}\b/g, '').split('\n');
    return lines.filter((line) => forms.some((form) => line.includes(form)));
  };
  const printed = async (workspace, ...args) => {
    const { stdout, stderr } = await workspace.run(args, { env });
    return stdout + stderr;
  };

  test.each([
    ...['text', 'markdown', 'json', 'github'].map((format) => [['--format', format]]),
    [['--no-render', '--format', 'json']],
  ])('diff %j shows the settings and no secret', async (flags) => {
    const text = await printed(changed(), ...DIFF, ...flags);
    expect(leaksIn(text)).toEqual([]);
    expect(text).toContain('MYSQL_PWD');
    for (const setting of Object.values(NEW_SETTINGS)) expect(text).toContain(String(setting));
  });

  test.each([
    ...['text', 'json', 'github'].map((format) => ['check', format]),
    ...['adopt', 'render'].flatMap((command) => ['text', 'json'].map((format) => [command, format])),
  ])('%s prints no secret as %s', async (command, format) => {
    const args = command === 'adopt' ? ['apps', 'plain', '--cluster', 'test'] : ['root.yaml', '--offline'];
    const workspace = changed().write(command === 'adopt' ? { 'stowage.yaml': SETTINGS } : {});
    const text = await printed(workspace, command, ...args, '--format', format);
    expect(leaksIn(text)).toEqual([]);
    expect(text).toContain('remote');
  });

  test('render --output writes the settings and no secret', async () => {
    const workspace = changed();
    await printed(workspace, 'render', 'root.yaml', '--offline', '--output', 'out');
    const written = workspace.tree('out');
    expect(Object.keys(written)).toEqual(
      ['extra', 'patched', 'plain', 'root', 'text'].map((name) => `${name}.yaml`),
    );
    const text = Object.values(written).join('');
    expect(leaksIn(text)).toEqual([]);
    for (const setting of Object.values(NEW_SETTINGS)) expect(text).toContain(String(setting));
  });

  const { word } = after;
  const kustomization = (fields) => ({
    'base/kustomization.yaml': { resources: ['secret.yaml'], ...fields },
  });
  test.each([
    ['a literal without a key', kustomization({ secretGenerator: [{ name: 'a', literals: [word()] }] })],
    ['a patch that is no patch', kustomization({ patches: [{ patch: `pwd: ${word()}` }] })],
    ['a patch that does not parse', kustomization({ patches: [{ patch: `a: *${word()}` }] })],
    [
      'a failed test of a patch',
      kustomization({
        patches: [
          { target: { kind: 'Secret' }, patch: `- {op: test, path: /stringData/a, value: ${word()}}` },
        ],
      }),
    ],
    [
      'a bad line of variables',
      {
        ...kustomization({ secretGenerator: [{ name: 'a', envs: ['a.env'] }] }),
        'base/a.env': `1 ${word()}=\xff\n=${word()}`,
      },
    ],
    [
      'a resource that does not parse',
      { 'base/secret.yaml': `kind: Secret\nstringData:\n  a: *${word()}\n` },
    ],
    ['a resource without a kind', { 'base/secret.yaml': `stringData:\n  a: ${word()}\n` }],
    [
      'a manifest that does not parse',
      {
        'plain/all.yaml': `apiVersion: v1\nmetadata: {name: a}\nkind: Secret\nstringData:\n  a: "${word()}\\q\n b: ${word()}`,
      },
    ],
    ["a chart's defaults that do not parse", { 'chart/values.yaml': `fallback: *${word()}\n` }],
    [
      'a chart that quotes its default',
      {
        'chart/values.yaml': `password: ${word()}\n`,
        'chart/templates/fail.yaml': '{{ fail .Values.password }}',
      },
    ],
  ])('the error for %s quotes no secret', async (_, files) => {
    const text = await printed(
      changed().write(files),
      'render',
      'root.yaml',
      '--offline',
      '--format',
      'json',
    );
    expect(leaksIn(text)).toEqual([]);
    const { findings, skipped } = JSON.parse(text);
    expect(JSON.stringify([findings, skipped])).toMatch(/Application\/(patched|text)|plain\/all\.yaml/);
  });
});
