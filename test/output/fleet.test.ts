import { dump, load } from 'js-yaml';
import { toYaml } from '../../core/yaml-text';
import { sharingWith } from '../../src/generate/shared-objects';
import { SETTINGS, Workspace } from '../support/workspace';

const CLUSTER = `components:
  disks:
    type: static
    storageClasses:
      fast: {}
      slow: { labels: { tier: LABEL } }
`;
const PATCH = `    patches:
      - target: StorageClass/slow
        merge: { metadata: { labels: { tier: LABEL } } }
`;

/** Each cluster repeats the objects of the one before it, or differs from it in a single field. */
function fleet(label: string): Workspace {
  const plain = CLUSTER.replace('LABEL', label);
  return new Workspace({
    'stowage.yaml': SETTINGS,
    'clusters/a.yaml': plain,
    'clusters/b.yaml': `# One line more.\n${plain}`,
    'clusters/c.yaml': CLUSTER.replace('LABEL', 'old') + PATCH.replace('LABEL', label),
    'clusters/d.yaml': CLUSTER.replace('LABEL', 'old') + PATCH.replace('LABEL', 'patched'),
    'clusters/e.yaml': CLUSTER.replace('LABEL', 'old'),
  });
}

describe('the clusters of a fleet', () => {
  test('get the files that each would get alone', async () => {
    const together = await fleet('new').mustSynth();
    for (const [name, tier] of Object.entries({ a: 'new', b: 'new', c: 'new', d: 'patched', e: 'old' })) {
      const file = `clusters/${name}.yaml`;
      const alone = await new Workspace({
        'stowage.yaml': SETTINGS,
        [file]: together.read(file),
      }).mustSynth();
      expect(together.tree(`dist/${name}`)).toEqual(alone.tree(`dist/${name}`));
      expect(together.read(`dist/${name}/classes/storageclass-slow.yaml`)).toContain(`tier: ${tier}\n`);
    }
  });

  test('have the fault of an identical object reported at their own lines', async () => {
    const { findings } = await fleet('"no label"').synth();
    expect(findings.map(({ cluster, file, line }) => `${cluster} ${file}:${line}`)).toEqual([
      'a clusters/a.yaml:6',
      'b clusters/b.yaml:7',
      'c clusters/c.yaml:9',
    ]);
  });
});

describe('an object of the previous cluster', () => {
  const object = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data });
  const sharing = (earlier) => sharingWith([{ target: 'ConfigMap/a', object: earlier }] as never);

  test('stands for one identical object only', () => {
    const earlier = object({ a: [1] });
    const share = sharing(earlier);
    expect(share('ConfigMap/a', object({ a: [1] }))).toBe(earlier);
    expect(share('ConfigMap/a', object({ a: [1] }))).not.toBe(earlier);
  });

  test.each([
    [[], {}],
    [[1], { 0: 1 }],
    [[1], [1, 2]],
    [{ a: 1 }, { a: '1' }],
    [{ a: 1 }, { a: 1, b: 2 }],
    [{ a: null }, { a: Infinity }],
  ])('with %j does not stand for one with %j', (earlier, later) => {
    const own = object(later);
    expect(sharing(object(earlier))('ConfigMap/a', own)).toBe(own);
  });
});

test.each(['a-1', 'e-5', 'n.', 'y/n', 'a...', 'null.a', 'nas.example.com', 'dist/a/apps', '10Gi', '0Mi'])(
  '%s is written without quotes, as js-yaml writes it',
  (text) => {
    expect(toYaml([text])).toBe(dump([text]));
    expect(load(toYaml([text]))).toEqual([text]);
  },
);
