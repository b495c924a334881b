import fc from 'fast-check';
import { toYaml } from '../../core/yaml-text';
import { LIMITS } from '../../core/limits';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { HELM } from '../support/components';
import { application, CHARTS, withValues } from '../support/manifests';
import { BIN, SETTINGS, start, Workspace } from '../support/workspace';

const chain = (levels, wrap) =>
  `x-0: &a0 [a]\n${Array.from({ length: levels }, (_, level) => `x-${level + 1}: &a${level + 1} ${wrap(`*a${level}`)}\n`).join('')}`;

test.each([
  ['a large file', `# ${'a'.repeat(3_000_000)}`, 'larger than the limit of 2 MiB'],
  ['deep nesting', `x-a: ${'['.repeat(100_000)}`, 'deeper than the limit of 100'],
  ['deep nesting through aliases', chain(200, (alias) => `[${alias}]`), 'deeper than the limit of 100'],
  ['aliases that multiply', chain(30, (alias) => `[${Array(9).fill(alias)}]`), 'Aliases expand'],
  [
    'a long text that is aliased often',
    `x-a: &a ${'a'.repeat(500_000)}\nx-b: [${Array(5000).fill('*a')}]`,
    'Aliases expand',
  ],
  [
    'an object that etcd would refuse',
    toYaml({ components: { one: { ...HELM, values: { a: 'a'.repeat(2_090_000) } } } }),
    'that etcd takes',
  ],
  [
    'such an object in letters of two bytes',
    toYaml({ components: { one: { ...HELM, values: { a: 'я'.repeat(1_000_000) } } } }),
    'that etcd takes',
  ],
  [
    'such an object whose text starts as a number',
    toYaml({ components: { one: { ...HELM, values: { a: `${'1'.repeat(2_090_000)}x` } } } }),
    'that etcd takes',
  ],
])('%s is refused, within 128 MB of heap and 20 s of processor time', async (_, text, message) => {
  const capped = ['-c', 'ulimit -t 20; exec "$0" --max-old-space-size=128 "$1" synth', process.execPath, BIN];
  const result = await start('sh', capped, { cwd: Workspace.withCluster(text).root }).done;
  expect(result).toMatchObject({ code: 1, stderr: '', stdout: expect.stringContaining(message) });
});

describe('a long text in a manifest', () => {
  const adopt = (secret) => {
    const { root } = new Workspace({
      'stowage.yaml': SETTINGS,
      'a.json': JSON.stringify(application('one', withValues(CHARTS.other, { secret }))),
    });
    // V8 stops optimizing patterns in a long-lived process, and they then need more stack.
    const args = ['--no-regexp-optimization', BIN, 'adopt', '--cluster', 'test', 'a.json'];
    return start(process.execPath, args, { cwd: root }).done;
  };

  test.each(['a', '1', 'A_', 'a1_', 'я'])('of %s is judged up to the limit', async (unit) => {
    const { code, stderr, stdout } = await adopt(`${unit.repeat((LIMITS.textBytes - 3) / unit.length)}x`);
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
    expect(stdout).toMatch(/that etcd takes|literal-secret/);
  });

  test('is refused past it', async () => {
    expect(await adopt('a'.repeat(12_000_000))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('longer than the limit of 3 MiB'),
    });
  });
});

test('no input throws', async () => {
  const junk = fc.oneof(
    fc.constantFrom(
      '',
      '~',
      '[]',
      '{}',
      '[[]]',
      '[null]',
      '{ a: { b: 1 } }',
      '{ output: a }',
      '{ __proto__: 1 }',
      'true',
      '-1',
      '1e400',
      '9'.repeat(30),
      '*a',
      '"',
      'constructor',
      '../a',
    ),
    fc.string(),
  );
  const edit = fc.record({
    line: fc.nat(),
    junk,
    part: fc.constantFrom(/(?<=: ).*|$/, /[\w.-]+(?=:)/, /.*/, /(?<=- ).*/),
  });
  const workspace = Workspace.withCluster({});
  const property = fc.asyncProperty(
    arbitraryCluster,
    fc.array(edit, { minLength: 1, maxLength: 4 }),
    async (cluster, edits) => {
      const lines = toYaml(cluster).split('\n');
      for (const { line, junk: text, part } of edits)
        lines[line % lines.length] = lines[line % lines.length].replace(part, () => text);
      const { findings } = await workspace
        .write({ 'clusters/test.yaml': lines.join('\n') })
        .synth({ check: true });
      for (const finding of findings)
        expect(finding).toMatchObject({
          file: expect.any(String),
          message: expect.not.stringMatching(/\[object |\bundefined\b/),
        });
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.STOWAGE_SEED ?? 5),
    numRuns: Number(process.env.STOWAGE_RUNS ?? 400),
  });
}, 600_000);
