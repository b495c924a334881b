import { version } from '../../package.json';
import { createProgram } from '../../src/cli/program';
import { colorsFor } from '../../src/report/style';
import { RULES } from '../../src/rules';
import { HELM } from '../support/components';
import { Workspace } from '../support/workspace';

const nowhere = new Workspace();

test.each(
  createProgram()
    .commands.filter((command) => command.summary())
    .map((command) => command.name()),
)('%s --help has examples', async (name) => {
  expect(await nowhere.run([name, '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Examples:\n  stowage ${name}`),
  });
});

test('--version', async () => {
  expect(await nowhere.run(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test.each([
  [['snyth'], 'Did you mean synth?'],
  [['synth', '--chekc'], 'Did you mean --check?'],
  [['synth', '--format', 'xml'], 'text, json'],
  [['diff'], '--base'],
  [['explain', 'dead-vlaue'], 'Did you mean dead-value?'],
  [['init', '--driver', 'nfs-subdri'], 'Did you mean nfs-subdir?'],
  [['synth'], 'stowage init'],
  [[], 'Usage:'],
])('%j is exit 2', async (args, said) => {
  expect(await nowhere.run(args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(said),
  });
});

test('with --format json, a job that cannot be done says so in JSON too', async () => {
  expect((await nowhere.run(['synth', '--format', 'json'])).json).toMatchObject({
    findings: [],
    error: { hint: expect.stringContaining('stowage init') },
  });
});

test('it works from a subfolder, and prints no colour into a pipe', async () => {
  const workspace = Workspace.withCluster({ components: { one: { ...HELM, version: '\x1b[31m' } } });
  const { stdout } = await workspace.run(['synth'], {
    cwd: workspace.path('clusters'),
    env: { CI: 'true', FORCE_COLOR: '1' },
  });
  expect(stdout).toMatch(/^clusters\/test\.yaml:4 {2}error {2}floating-version {2}Application\/one\n/);
  expect(stdout).not.toContain('\x1b');
});

test.each([
  [true, '', true],
  [true, '1', false],
  [false, '', false],
])('terminal %s, NO_COLOR "%s": colour %s', (isTTY, NO_COLOR, expected) => {
  const replaced = jest.replaceProperty(process, 'env', { NO_COLOR });
  expect(colorsFor({ isTTY }).isColorSupported).toBe(expected);
  replaced.restore();
});

test('a closed pipe is quiet, and dist/ is still written', async () => {
  const workspace = Workspace.withCluster({});
  const { child, done } = workspace.start(['synth']);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: '' });
  expect(Object.keys(workspace.tree())).toHaveLength(2);
});

test('explain says why, how to fix and how to waive', async () => {
  expect((await nowhere.run(['explain', 'dead-value'])).stdout).toMatch(
    /Why it matters[^]*How to fix it[^]*How to waive it[^]*- rule: dead-value/,
  );
  expect((await nowhere.run(['explain', 'unknown-key'])).stdout).toContain('cannot be waived');
  const { stdout } = await nowhere.run(['explain']);
  for (const id of RULES.keys()) expect(stdout).toContain(id);
});
