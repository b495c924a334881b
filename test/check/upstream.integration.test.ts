import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { EFS_CONTROLLER_ACCOUNT } from '../../charts/drivers/aws';
import { HELM_NEEDS, helmEnv } from '../support/charts';
import { brief, EFS, NFS, S3, SUBDIR, VELERO } from '../support/components';
import { CLAIM_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { PROJECT, Workspace } from '../support/workspace';

/** The published charts are not part of this repository, so this suite exists only where they have been put. */
const CHARTS = process.env.STOWAGE_UPSTREAM_CHARTS;
const suite = CHARTS
  ? (title, body) => describeWith(HELM_NEEDS, title, body)
  : (title) => test.todo(`${title}: set STOWAGE_UPSTREAM_CHARTS`);

suite('the upstream charts', () => {
  const env = helmEnv();
  const run = (workspace, ...args) => workspace.run([...args, '--charts', CHARTS], { env });
  const check = async (workspace) =>
    (await run(workspace, 'check', '--format', 'json')).json.findings.filter(
      ({ severity }) => severity !== 'info',
    );
  const homelab = (lines) =>
    Workspace.withExamples().edit(
      'clusters/homelab.yaml',
      '      controller:\n',
      `      controller:\n        ${lines}\n`,
    );

  test('the examples pass', async () => {
    const { code, json } = await run(Workspace.withExamples(), 'check', '--format', 'json');
    expect({ code, findings: brief(json.findings), skipped: json.skipped }).toEqual({
      code: 0,
      findings: ['info not-locked File/stowage.lock'],
      skipped: [],
    });
  });

  test('every value that Stowage sets has an effect, on the wrapper too', async () => {
    const roleArn = 'arn:aws:iam::111122223333:role/efs';
    const source = {
      repo: 'https://git.example.com/efs.git',
      path: 'charts/efs-csi-driver',
      valuesKey: 'aws-efs-csi-driver',
    };
    const components = {
      nfs: { ...NFS, controllerReplicas: 2, snapshots: true, storageClasses: { a: {} } },
      subdir: { ...SUBDIR, mountOptions: ['nfsvers=4'], storageClasses: { b: {} } },
      efs: { ...EFS, roleArn, deleteAccessPointRootDir: true },
    };
    const wrapped = {
      components: { efs: { ...EFS, version: 'v2.0.0', source, roleArn, storageClasses: { a: {} } } },
    };
    expect(
      await check(
        Workspace.withCluster({ distribution: 'k0s', components }, { 'clusters/wrapped.yaml': wrapped }),
      ),
    ).toEqual([]);
  });

  test('every value of velero has an effect, and what it schedules is a copy', async () => {
    const locations = {
      main: { ...S3, url: 'https://s3.example.com', default: true },
      google: { provider: 'gcp', bucket: 'copies', readOnly: true, secret: 'google' },
      azure: { provider: 'azure', bucket: 'copies', storageAccount: 'copies', resourceGroup: 'storage' },
    };
    const backup = { schedule: '@daily', retain: 7 };
    const claim = {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'files' },
      spec: { ...CLAIM_SPEC, storageClassName: 'fast' },
    };
    const components = {
      velero: { ...VELERO, locations, credentials: { clientId: 'abc', serviceAccount: 'a@example.com' } },
      ebs: { type: 'aws-ebs', version: '2.64.0', snapshots: true, storageClasses: { fast: { backup } } },
      app: { type: 'manifests', namespace: 'shop', objects: [claim] },
    };
    expect(
      await check(Workspace.withCluster({ distribution: 'k0s', requireBackups: true, components })),
    ).toEqual([]);
  });

  test('the EFS controller runs under the service account that the role trusts', () => {
    const output = execFileSync(HELM_NEEDS.helm!, [
      'template',
      'any',
      `${CHARTS}/${readdirSync(CHARTS!).find((name) => name.startsWith('aws-efs-csi-driver-4.4.1'))}`,
    ]);
    expect(output.toString()).toContain(`serviceAccountName: ${EFS_CONTROLLER_ACCOUNT}`);
  });

  test('csi-driver-nfs 4.13.1 to 4.13.2 reads as the manual shows it', async () => {
    const workspace = (await Workspace.withExamples().mustSynth()).commit();
    await workspace.edit('clusters/homelab.yaml', '4.13.1', '4.13.2').mustSynth();
    const { stdout } = await run(workspace, 'diff', '--base', 'main');
    expect(stdout).toContain('RESTARTS');
    expect(new Workspace({}, PROJECT).read('docs/reviewing.md')).toContain(stdout);
  });

  test('httpPort is a dead value', async () => {
    expect(await check(homelab('livenessProbe: { httpPort: 29653 }'))).toMatchObject([
      {
        rule: 'dead-value',
        severity: 'error',
        file: 'clusters/homelab.yaml',
        line: 25,
        hint: 'Did you mean controller.livenessProbe.healthPort?',
      },
    ]);
  });

  test('a misspelt key of a class that a chart makes is a dead value, on its own line', async () => {
    const cluster = `components:
  hcloud:
    type: helm
    version: 2.21.2
    source: { repo: https://charts.hetzner.cloud, chart: hcloud-csi }
    values:
      storageClasses:
        - name: volumes
          reclaimpolicy: Retain
`;
    expect(await check(Workspace.withCluster(cluster))).toContainEqual(
      expect.objectContaining({ rule: 'dead-value', line: 9, hint: 'Did you mean reclaimPolicy?' }),
    );
  });

  test('healthPort 29653 clashes with the node pod', async () => {
    expect(await check(homelab('livenessProbe: { healthPort: 29653 }'))).toMatchObject([
      { rule: 'host-port-clash', severity: 'error', message: expect.stringContaining('29653') },
    ]);
  });

  test('anti-affinity alone vanishes, and the replicas clash', async () => {
    const term = {
      labelSelector: { matchLabels: { app: 'csi-nfs-controller' } },
      topologyKey: 'kubernetes.io/hostname',
    };
    const controller = {
      replicas: 2,
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
    };
    expect(
      await check(Workspace.withCluster({ components: { nfs: { ...NFS, values: { controller } } } })),
    ).toMatchObject([
      { rule: 'host-port-clash', severity: 'error' },
      { rule: 'dead-value', severity: 'error', hint: expect.stringContaining('nodeSelectorTerms') },
    ]);
  });
});
