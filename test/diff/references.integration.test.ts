import { workload } from '../support/charts';
import { brief } from '../support/components';
import { storageClass } from '../support/manifests';
import { describeWith } from '../support/tools';
import { claim, folderApp, NEEDS, repository, toolsEnv } from '../sources/support';

const web = (claimName) =>
  workload('Deployment', 'web', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const login = (name) => ({
  apiVersion: 'isindir.github.com/v1alpha3',
  kind: 'SopsSecret',
  metadata: { name: 'login' },
  spec: { secretTemplates: [{ name }] },
});
const parameters = {
  'csi.storage.k8s.io/node-stage-secret-name': 'nas',
  'csi.storage.k8s.io/node-stage-secret-namespace': 'shop',
};
const inShop = (name) => folderApp(name, name, {}, { spec: { destination: { namespace: 'shop' } } });
const FILES = {
  ...Object.fromEntries(['shop', 'claims', 'classes'].map((name) => [`apps/${name}.yaml`, inShop(name)])),
  'shop/login.yaml': login('nas'),
  'claims/orders.yaml': claim('orders'),
  'classes/host.yaml': storageClass('host', 'example.com/host', { parameters }),
  'classes/spare.yaml': storageClass('spare', 'example.com/host'),
};

describeWith(NEEDS, 'a reference between a change and an Application that it does not reach', () => {
  const diff = async (change, ...flags) => {
    const args = ['diff', 'root.yaml', '--base', 'HEAD', '--format', 'json', ...flags];
    return (await repository(FILES).write(change).run(args, { env: toolsEnv() })).json.findings;
  };

  test.each([
    ['finds its claim', { 'shop/web.yaml': web('orders') }, []],
    ['misses it by a letter', { 'shop/web.yaml': web('order') }, ['error unknown-claim Deployment/web']],
    ['loses its Secret', { 'shop/login.yaml': login('share') }, ['error unknown-secret StorageClass/host']],
  ])('%s', async (_, change, expected) => {
    expect(brief(await diff(change))).toEqual(expected);
  });

  test('is not taken for missing when the other is not loaded', async () => {
    expect(await diff({ 'shop/web.yaml': web('orders') }, '--no-render')).toEqual([]);
  });

  test('is named when its class is removed', async () => {
    const [{ message }] = await diff({ 'classes/host.yaml': undefined });
    expect(message).toContain('still used by PersistentVolumeClaim/orders in shop');
  });
});
