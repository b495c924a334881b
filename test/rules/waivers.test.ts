import { brief, HELM, SUBDIR } from '../support/components';
import { findingsTable } from '../support/generate';
import { REPO_URL, Workspace } from '../support/workspace';

const components = { one: { ...HELM, version: 'latest' } };
const waiver = (more = {}) => ({
  rule: 'floating-version',
  target: 'Application/one',
  reason: 'A test cluster.',
  ...more,
});
const archives = waiver({ rule: 'delete-only-archives', target: 'StorageClass/nfs-client' });
const FLOATS = 'error floating-version Application/one';

findingsTable([
  ['a waiver', { components, allow: [waiver()] }],
  ['a glob', { components, allow: [waiver({ target: '*/o?e' })] }],
  ['targets have no prefix', { components, argocd: { namePrefix: 'p-' }, allow: [waiver()] }],
  [
    'another target',
    { components, allow: [waiver({ target: 'Application/two' })] },
    FLOATS,
    'warning unused-waiver Application/two',
  ],
  [
    'no reason',
    { components, allow: [waiver({ reason: undefined })] },
    'error invalid-value Cluster/test',
    FLOATS,
  ],
  ['an unknown rule', { allow: [waiver({ rule: 'floating' })] }, 'error invalid-value Cluster/test'],
  ['malformed input', { allow: [waiver({ rule: 'unknown-key' })] }, 'error invalid-value Cluster/test'],
  [
    'a class that only a render shows',
    { components: { one: { ...SUBDIR, values: { storageClass: { create: true } } } }, allow: [archives] },
  ],
  [
    'a class that nothing can make',
    { components: { one: SUBDIR }, allow: [archives] },
    'warning unused-waiver StorageClass/nfs-client',
  ],
  ['a rule that judges renders too', { allow: [waiver({ rule: 'sync-refused' })] }],
  ['a rule of another command', { allow: [waiver({ rule: 'dead-value' })] }],
]);

test('waivers add up across layers, and one that any cluster uses is used', async () => {
  const settings = {
    repo: { url: REPO_URL },
    defaults: { allow: [waiver()] },
    allow: [
      waiver({ target: 'Application/two', cluster: 'test' }),
      waiver({ target: 'Application/three', cluster: 'other' }),
    ],
  };
  const cluster = {
    components: { ...components, two: components.one, three: components.one, four: components.one },
    allow: [waiver({ target: 'Application/four' })],
  };
  const { findings, waived } = await Workspace.withCluster(cluster, {
    'stowage.yaml': settings,
    'clusters/other.yaml': {},
  }).synth();
  expect(waived.map(({ target, reason }) => `${target} ${reason}`)).toEqual(
    ['four', 'one', 'two'].map((name) => `Application/${name} A test cluster.`),
  );
  expect(brief(findings)).toEqual([
    'error floating-version Application/three',
    'warning unused-waiver Application/three',
  ]);
});
