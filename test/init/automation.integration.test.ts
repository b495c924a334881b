import { load } from 'js-yaml';
import jsonata from 'jsonata';
import { renovateConfig } from '../../src/commands/init/renovate';
import { HELM, NFS } from '../support/components';
import { PROJECT, Workspace } from '../support/workspace';

const project = new Workspace({}, PROJECT);

test.each([
  ['', { fileFilters: ['dist/**'] }],
  ['storage', { fileFilters: ['storage/dist/**'], workingDirTemplate: 'storage' }],
])('with the path "%s", Renovate installs Node.js and then regenerates dist/', (path, place) => {
  expect(JSON.parse(renovateConfig(path)).packageRules[0].postUpgradeTasks).toEqual({
    installTools: { node: {} },
    commands: ['npm ci', 'npx --no stowage synth'],
    executionMode: 'branch',
    ...place,
  });
});

describe("Renovate's query", () => {
  const query = jsonata(JSON.parse(renovateConfig()).customManagers[0].matchStrings[0]);
  const found = async (data) =>
    JSON.parse(JSON.stringify(await query.evaluate(data))).map((one) => Object.values(one).join(' '));

  test('finds the chart of each example', async () => {
    const lists = await Promise.all(Object.values(project.tree('clusters')).map((text) => found(load(text))));
    expect(lists.flat()).toEqual([
      'helm aws-ebs-csi-driver https://kubernetes-sigs.github.io/aws-ebs-csi-driver 2.64.0',
      'helm aws-efs-csi-driver https://kubernetes-sigs.github.io/aws-efs-csi-driver/ 4.4.1',
      'helm hcloud-csi https://charts.hetzner.cloud 2.21.2',
      'helm csi-driver-nfs https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts 4.13.1',
      'helm longhorn https://charts.longhorn.io 1.11.3',
      'helm csi-driver-smb https://kubernetes-csi.github.io/csi-driver-smb 1.20.3',
      'helm democratic-csi https://democratic-csi.github.io/charts/ 0.15.1',
      'docker ghcr.io/rancher/local-path-provisioner/charts/local-path-provisioner 0.0.37',
      'helm rook-ceph https://charts.rook.io/release v1.19.10',
      'helm rook-ceph-cluster https://charts.rook.io/release v1.19.10',
      'helm nfs-subdir-external-provisioner https://kubernetes-sigs.github.io/nfs-subdir-external-provisioner/ 4.0.18',
    ]);
  });

  test('follows source, and leaves commits and partial components alone', async () => {
    const git = { repo: 'https://git.example.com/a.git', path: 'a' };
    const components = {
      mirror: { ...NFS, source: { repo: 'oci://registry.example.com/charts/' } },
      tag: { ...HELM, source: git },
      commit: { ...HELM, source: git, version: 'a'.repeat(40) },
      partial: { version: '1.0.0' },
    };
    expect(await found({ components, defaults: { components: { other: HELM } } })).toEqual([
      'docker registry.example.com/charts/csi-driver-nfs 4.13.1',
      'git-tags https://git.example.com/a.git 1.2.3',
      'helm smb https://charts.example.com 1.2.3',
    ]);
  });
});
