import { load } from 'js-yaml';
import { mergeValues } from '../../core/data';
import { HELM_NEEDS, helmEnv } from '../support/charts';
import { brief } from '../support/components';
import { describeWith } from '../support/tools';
import { PROJECT, Workspace } from '../support/workspace';

/** The published charts are not part of this repository, so this suite exists only where they have been put. */
const CHARTS = process.env.STOWAGE_UPSTREAM_CHARTS;
const suite = CHARTS
  ? (title, body) => describeWith(HELM_NEEDS, title, body)
  : (title) => test.todo(`${title}: set STOWAGE_UPSTREAM_CHARTS`);

const example = (name) => load(new Workspace({}, PROJECT).read(`clusters/${name}.yaml`));
const changed = (name, components, more = {}) => mergeValues(example(name), { ...more, components });
const rook = (version, more = {}) => ({ 'rook-ceph': { version }, ceph: { version, ...more } });
const K0S = { distribution: 'k0s' };
const ALL_DISKS = { deviceFilter: undefined, nodes: [{ name: 'a', devices: ['sdb'] }], snapshots: true };

suite('Longhorn, Rook, EBS, SMB, local-path and democratic-csi with their charts', () => {
  const env = helmEnv();
  const run = async (workspace, ...args) => {
    const { json } = await workspace.run([...args, '--charts', CHARTS, '--format', 'json'], { env });
    expect([json.error, json.skipped]).toEqual([undefined, []]);
    return json.findings.filter(({ severity }) => severity !== 'info');
  };
  const errorsOfChange = async (before, after) => {
    const workspace = (await Workspace.withCluster(before).mustSynth()).commit();
    await workspace.write({ 'clusters/test.yaml': after }).mustSynth();
    return brief(
      (await run(workspace, 'diff', '--base', 'HEAD')).filter(({ severity }) => severity === 'error'),
    ).sort();
  };

  test.each([
    ['EBS', changed('aws', {}, K0S)],
    ...['1.10.2', '1.11.3', '1.12.1'].map((version) => [
      `Longhorn ${version}`,
      changed('lab', { longhorn: { version, snapshots: true } }, K0S),
    ]),
    ...['v1.18.11', 'v1.19.10', 'v1.20.6'].map((version) => [
      `Rook ${version}`,
      changed('metal', rook(version, ALL_DISKS), K0S),
    ]),
    [
      'Rook in other namespaces',
      changed(
        'metal',
        mergeValues(rook('v1.20.6'), { 'rook-ceph': { namespace: 'rook' }, ceph: { namespace: 'ceph' } }),
      ),
    ],
  ])(
    '%s passes, and every value that is set has an effect',
    async (_, cluster) => {
      expect(await run(Workspace.withCluster(cluster), 'check')).toEqual([]);
    },
    240_000,
  );

  const { longhorn } = example('lab').components;
  const only = (components) => ({ components });
  const metal = example('metal');
  const withoutPool = {
    ...metal.components.ceph,
    blockPools: { quick: {} },
    storageClasses: { 'ceph-files': { filesystem: 'shared' } },
  };
  const asHelm = {
    type: 'helm',
    version: '1.11.3',
    namespace: 'longhorn-system',
    source: { repo: 'https://charts.longhorn.io', chart: 'longhorn' },
    project: { clusterResources: [{ group: '*', kind: '*' }] },
    values: { preUpgradeChecker: { jobEnabled: false }, persistence: { defaultClass: false } },
  };

  test.each([
    ['Rook goes from 1.19 to 1.20', metal, changed('metal', rook('v1.20.6')), []],
    ['Rook goes from 1.18 to 1.19', changed('metal', rook('v1.18.11')), metal, []],
    [
      'Rook skips 1.19',
      changed('metal', rook('v1.18.11')),
      changed('metal', rook('v1.20.6')),
      ['error version-step Application/rook-ceph'],
    ],
    [
      'a pool is renamed',
      metal,
      { ...metal, components: { ...metal.components, ceph: withoutPool } },
      ['error object-removed CephBlockPool/fast', 'error object-removed StorageClass/ceph-block'],
    ],
    [
      'Longhorn goes to the next minor',
      only({ longhorn }),
      only({ longhorn: { ...longhorn, version: '1.12.1' } }),
      [],
    ],
    [
      'Longhorn goes back',
      only({ longhorn }),
      only({ longhorn: { ...longhorn, version: '1.10.2' } }),
      ['error version-step Application/longhorn'],
    ],
    [
      'Longhorn is renamed',
      only({ longhorn }),
      only({ disks: { ...longhorn, releaseName: 'longhorn' } }),
      expect.arrayContaining(['error delete-hook Job/longhorn-uninstall']),
    ],
    [
      'Longhorn goes from type helm to its own',
      only({ longhorn: asHelm }),
      only({ longhorn: { type: 'longhorn', version: '1.11.3' } }),
      [],
    ],
  ])(
    '%s',
    async (_, before, after, expected) => {
      expect(await errorsOfChange(before, after)).toEqual(expected);
    },
    240_000,
  );
});
