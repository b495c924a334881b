import { HELM, withClass } from '../../support/components';
import { findingsTable, generate } from '../../support/generate';

test('a class takes every common prop', async () => {
  const allowedTopologies = [
    { matchLabelExpressions: [{ key: 'topology.kubernetes.io/zone', values: ['a'] }] },
  ];
  const props = {
    provisioner: 'smb.csi.k8s.io',
    default: true,
    allowedTopologies,
    parameters: { source: '//nas/a' },
    labels: { a: 'b' },
  };
  expect((await generate(withClass(HELM, props)))['classes/storageclass-fast']).toMatchObject({
    metadata: { labels: { a: 'b' }, annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: 'smb.csi.k8s.io',
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'Immediate',
    allowVolumeExpansion: false,
    allowedTopologies,
    parameters: { source: '//nas/a' },
  });
});

findingsTable([
  [
    'no source',
    { components: { one: { ...HELM, source: undefined } } },
    'error invalid-value Application/one',
  ],
  ['no provisioner', withClass(HELM), 'error invalid-value StorageClass/fast'],
  ["the component's provisioner", withClass({ ...HELM, provisioner: 'disk.example.com', snapshots: true })],
  [
    'a known provisioner keeps its rules',
    withClass(HELM, { provisioner: 'efs.csi.aws.com', allowVolumeExpansion: true }),
    'warning expansion-unsupported StorageClass/fast',
  ],
]);
