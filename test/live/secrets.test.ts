import { toResource } from '../../core/model/resource';
import { redactObject } from '../../src/commands/apply/redact';
import { loadDesired } from '../../src/commands/synth/desired';
import type { Desired } from '../../src/commands/synth/desired';
import { secretUses } from '../../charts/drivers/secret-uses';
import { EFS, HELM, HETZNER, withClass } from '../support/components';
import { Workspace } from '../support/workspace';

const helm = (values) => ({ components: { smb: { ...HELM, values } } });

test.each([
  ['a known driver', withClass(HETZNER), ['kube-system/hcloud HCLOUD_TOKEN']],
  [
    'a token from a file',
    withClass({ ...HETZNER, values: { controller: { hcloudToken: { file: '/run/token' } } } }),
    [],
  ],
  ['a file system id', withClass(EFS, { fileSystemIdSecretRef: 'efs/ids/main' }), ['efs/ids main']],
  [
    'existingSecret',
    helm({ a: { existingSecret: 'one' }, b: { existingSecret: { name: 'two', key: 'k' } } }),
    ['smb/one', 'smb/two k'],
  ],
  [
    'an env entry',
    helm({ env: [{ valueFrom: { secretKeyRef: { name: 'one', key: 'k' } } }] }),
    ['smb/one k'],
  ],
  [
    'what is off, optional or empty',
    helm({
      a: { enabled: false, b: { existingSecret: 'one' } },
      secretRef: { name: 'two', optional: true },
      existingSecret: '',
    }),
    [],
  ],
])('the Secrets of %s', async (_, cluster, expected) => {
  const { root } = await Workspace.withCluster(cluster).mustSynth();
  const uses = secretUses(((await loadDesired(root, 'test')) as Desired).cluster);
  expect(uses.map(({ namespace, name, key = '' }) => `${namespace}/${name} ${key}`.trim())).toEqual(expected);
});

test("a saved Secret has its keys, and no value, not even in kubectl's annotation", () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"a":"Yg=="}}' };
  const object = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', annotations },
    data: { a: 'Yg==' },
    stringData: { c: 'd' },
  };
  expect(redactObject(object, toResource(object, { cluster: '', locate: () => ({}) }))).toEqual({
    ...object,
    metadata: { name: 's', annotations: {} },
    data: { a: '(hidden)' },
    stringData: { c: '(hidden)' },
  });
});
