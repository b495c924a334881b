import { readFileSync } from 'node:fs';
import { EFS, withClass } from '../../support/components';
import { findingsOf, findingsTable, generate, valuesOf } from '../../support/generate';
import { PROJECT } from '../../support/workspace';

const source = {
  repo: 'https://git.example.com/efs.git',
  path: 'charts/efs-csi-driver',
  valuesKey: 'aws-efs-csi-driver',
};
const WRAPPER = { ...EFS, version: 'v2.0.0', source, roleArn: 'arn:aws-cn:iam::111122223333:role/efs' };
const serviceAccount = { annotations: { 'eks.amazonaws.com/role-arn': WRAPPER.roleArn } };
const K0S = { distribution: 'k0s' };
const PARAMETER = 'error class-parameter StorageClass/fast';
const DOUBTFUL = 'warning class-parameter StorageClass/fast';
const NEEDS_RIGHT = 'info driver-pitfall StorageClass/fast';
const READS_IDS = { ...EFS, values: { controller: { fileSystemIdRefs: { enabled: true } } } };
const TAGGED = { ...EFS, values: { controller: { tags: { team: 'storage' } } } };
const S3_FILES = { provisioningMode: 's3files-ap' };
const UNTAGGED = { enableTagging: false };

test.each([
  ['without the key', { controller: { logLevel: 5 } }],
  ['with the key', { 'aws-efs-csi-driver': { controller: { logLevel: 5 } } }],
])("values written %s end up under a wrapper's key", async (_, values) => {
  expect(await valuesOf({ ...WRAPPER, values })).toEqual({
    'aws-efs-csi-driver': { controller: { logLevel: 5, serviceAccount } },
  });
});

test('a wrapper gets the values that its chartVersion knows', async () => {
  const values = await valuesOf({ ...WRAPPER, source: { ...source, chartVersion: '3.1.1' } }, K0S);
  expect(values['aws-efs-csi-driver']).toEqual({
    controller: { serviceAccount },
    useHelmHooksForCSIDriver: false,
    node: { kubeletPath: '/var/lib/k0s/kubelet' },
  });
});

test("a class that refers to its file system does not inherit the component's", async () => {
  const objects = await generate(
    withClass(EFS, { fileSystemIdConfigRef: 'a/b/c', uid: 0, ensureUniqueDirectory: false }),
  );
  expect(objects['classes/storageclass-fast'].parameters).toEqual({
    fileSystemIdConfigRef: 'a/b/c',
    provisioningMode: 'efs-ap',
    directoryPerms: '700',
    uid: '0',
    ensureUniqueDirectory: 'false',
  });
});

test.each([
  [S3_FILES, ['s3_file_system_arns']],
  [UNTAGGED, ['allow_untagged_create']],
  [{ ...UNTAGGED, reclaimPolicy: 'Delete' }, ['allow_untagged_create', 'allow_untagged_delete']],
])('the hint for %j names the inputs %j, which the module has', async (storageClass, inputs) => {
  const findings = await findingsOf(withClass({ ...EFS, deleteAccessPointRootDir: false }, storageClass));
  expect(findings.map(({ hint }) => hint?.match(/\w+_\w+/g))).toEqual([inputs]);
  const variables = readFileSync(`${PROJECT}/infra/aws-efs/variables.tf`, 'utf8');
  for (const input of inputs) expect(variables).toContain(`variable "${input}"`);
});

findingsTable([
  ['S3 Files', withClass({ ...EFS, version: '4.0.0' }, S3_FILES), NEEDS_RIGHT],
  ['S3 Files with a zone', withClass(EFS, { ...S3_FILES, az: 'eu-west-1a' }), PARAMETER, NEEDS_RIGHT],
  [
    'S3 Files without reuse',
    withClass(EFS, { ...S3_FILES, reuseAccessPoint: false }),
    PARAMETER,
    NEEDS_RIGHT,
  ],
  ['S3 Files on 3.4.1', withClass({ ...EFS, version: '3.4.1' }, S3_FILES), DOUBTFUL],
  [
    'S3 Files on 3.4.1 with another image',
    withClass({ ...EFS, version: '3.4.1', values: { image: { tag: 'v3.4.1' } } }, S3_FILES),
    NEEDS_RIGHT,
  ],
  ['EFS with a zone and reuse', withClass(EFS, { az: 'eu-west-1a', reuseAccessPoint: true })],
  ['no tags', withClass(EFS, UNTAGGED), NEEDS_RIGHT],
  ['no tags, as Go also spells it', withClass(EFS, { parameters: { enableTagging: 'F' } }), NEEDS_RIGHT],
  ["no tags against the controller's", withClass(TAGGED, UNTAGGED), PARAMETER],
  ['no tags on 4.3.0, which tags anyway', withClass({ ...TAGGED, version: '4.3.0' }, UNTAGGED), DOUBTFUL],
  ['tags', withClass(TAGGED, { enableTagging: true })],
  [
    'zone affinity on 3.3.0',
    withClass({ ...EFS, version: '3.3.0' }, { enforceZoneAffinity: true }),
    DOUBTFUL,
  ],
  ['a reference', withClass(EFS, { fileSystemIdConfigRef: 'a/b/c' }), NEEDS_RIGHT],
  ['a reference that the chart lets it read', withClass(READS_IDS, { fileSystemIdSecretRef: 'a/b/c' })],
  [
    'a reference on 3.2.5',
    withClass({ ...EFS, version: '3.2.5' }, { fileSystemIdSecretRef: 'a/b/c' }),
    DOUBTFUL,
  ],
  ['no file system', withClass({ ...EFS, fileSystemId: undefined }), PARAMETER],
  [
    'two file systems',
    withClass(READS_IDS, { fileSystemId: EFS.fileSystemId, fileSystemIdSecretRef: 'a/b/c' }),
    PARAMETER,
  ],
  ['half a range', withClass(EFS, { gidRangeStart: 1000 }), PARAMETER],
  ['a backward range', withClass(EFS, { gidRangeStart: 2000, gidRangeEnd: 1000 }), PARAMETER],
  [
    'a range',
    withClass(EFS, {
      gidRangeStart: 1000,
      gidRangeEnd: 2000,
      basePath: '/k8s',
      subPathPattern: '${.PVC.namespace}/${.PVC.name}',
    }),
  ],
  ['five levels', withClass(EFS, { basePath: '/a/b/c/d' }), PARAMETER],
  [
    'expansion',
    withClass(EFS, { allowVolumeExpansion: true }),
    'warning expansion-unsupported StorageClass/fast',
  ],
  [
    'Delete that keeps the files',
    withClass(EFS, { reclaimPolicy: 'Delete' }),
    'info delete-keeps-data StorageClass/fast',
  ],
  [
    'Delete of a shared directory',
    withClass(
      { ...EFS, deleteAccessPointRootDir: true },
      { reclaimPolicy: 'Delete', subPathPattern: '${.PVC.namespace}', ensureUniqueDirectory: false },
    ),
    'error unsafe-path StorageClass/fast',
  ],
  [
    'kubeletDir on 3.0.8',
    withClass({ ...EFS, version: '3.0.8' }, {}, K0S),
    'error kubelet-dir-unsupported Application/one',
  ],
  [
    'kubeletDir on a wrapper of unknown content',
    withClass(WRAPPER, {}, K0S),
    'error kubelet-dir-unsupported Application/one',
  ],
]);
