import { listAt, mapsAt, sameData, textAt, valueAt, type Data } from '../../core/data';
import {
  ABSOLUTE_PATH,
  defaulted,
  flag,
  HOST,
  integer,
  OCTAL_MODE,
  oneOf,
  optional,
  text,
  type Filled,
} from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { ClassView } from '../../core/kubernetes/storage-class';
import type { Installation } from '../../core/model/release';
import { compareVersions, isBefore } from '../../core/versions';
import {
  invalidParameters,
  isOwnFolder,
  missingParameters,
  SHARED_SUBDIR,
  spelledAs,
  SUBDIR_TOKENS,
  unknownParameters,
  unknownTokens,
  unsafePath,
  type Pitfall,
} from '../../systems/common/pitfalls';
import { kindsIf, RBAC_KINDS, shareModes, type Driver, type Setting } from './driver';

const PROVISIONER = 'nfs.csi.k8s.io';
const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

const exportProps = {
  server: optional(text('The NFS server. On the component it is the default for its classes.', HOST)),
  share: optional(
    text('The exported path. On the component it is the default for its classes.', ABSOLUTE_PATH),
  ),
};

const props = {
  ...exportProps,
  controllerReplicas: optional(
    integer('How many controllers run. Two or more are kept on separate hosts.', 1),
  ),
  avoidControlPlane: defaulted(flag('Keeps the controllers off control-plane nodes.'), false),
};

const classProps = {
  ...exportProps,
  subDir: optional(
    text(
      "Each volume's directory, with `${pvc.metadata.name}`, `${pvc.metadata.namespace}` or `${pv.metadata.name}`.",
    ),
  ),
  onDelete: optional(oneOf('What deleting a volume does to its directory.', ['delete', 'retain', 'archive'])),
  mountPermissions: optional(text('The mode that the directory gets when it is mounted.', OCTAL_MODE)),
};

const PARAMETERS = Object.keys(classProps);

function affinity(
  { controllerReplicas = 1, avoidControlPlane }: Filled<typeof props>,
  values: Data,
): Setting[] {
  if (controllerReplicas === 1 && !avoidControlPlane) return [];
  const avoid = { key: CONTROL_PLANE, operator: 'DoesNotExist' };
  // The chart drops an affinity without nodeSelectorTerms, so there is always one, if only the chart's own selector.
  const anywhere = { key: 'kubernetes.io/os', operator: 'In', values: ['linux'] };
  const otherwise = valueAt(values, 'controller.runOnControlPlane')
    ? { ...avoid, operator: 'Exists' }
    : anywhere;
  const apart = {
    labelSelector: { matchLabels: { app: textAt(values, 'controller.name') ?? 'csi-nfs-controller' } },
    topologyKey: 'kubernetes.io/hostname',
  };
  return [
    {
      path: `controller.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`,
      value: [{ matchExpressions: [avoidControlPlane ? avoid : otherwise] }],
      prop: avoidControlPlane ? 'avoidControlPlane' : 'controllerReplicas',
      accepts: (terms) =>
        terms !== undefined &&
        mapsAt(terms, []).every(
          (term) =>
            !avoidControlPlane || listAt(term, 'matchExpressions').some((one) => sameData(one, avoid)),
        ),
    },
    {
      path: `controller.affinity.podAntiAffinity.${REQUIRED}`,
      value: controllerReplicas > 1 ? [apart] : undefined,
      prop: 'controllerReplicas',
      accepts: (terms) => mapsAt(terms, []).length > 0,
    },
  ];
}

function versionPitfalls({ version, fromGit, values }: Installation): Pitfall[] {
  const pitfalls: Pitfall[] = [];
  if (version !== undefined && !fromGit && version.startsWith('v') !== isBefore(version, '4.11.0')) {
    pitfalls.push({
      rule: 'driver-pitfall',
      severity: 'info',
      message: `The chart's versions carry a v up to v4.10.0 and none after. Helm still finds ${version}, but a mirror in a registry may not.`,
      hint: `Write ${version.startsWith('v') ? version.slice(1) : `v${version}`}.`,
      at: ['version'],
    });
  }
  if (isBefore(version, '4.1.0') && valueAt(values, 'controller.affinity')) {
    pitfalls.push({
      rule: 'driver-pitfall',
      message: `Chart ${version} cannot place its controllers: it reads no affinity.`,
      hint: 'Use v4.1.0 or later.',
      at: ['version'],
    });
  }
  return pitfalls;
}

function subDirPitfalls(subDir: string, deletes: boolean, version: string | undefined): Pitfall[] {
  const pitfalls: Pitfall[] = [];
  const add = (message: string, hint: string, fatal = deletes): number =>
    pitfalls.push(unsafePath('subDir', fatal, message, hint));
  const segments = subDir.split('/').filter(Boolean);
  if (segments.includes('..')) add('subDir leads out of the share.', 'Remove the "..".', true);
  if (segments.length > 1 && version !== undefined && compareVersions(version, '4.10.0') === 0) {
    add(
      'In 4.10.0, deleting a volume with a nested subDir removes the whole top directory, other volumes included.',
      'Use 4.11.0 or later.',
    );
  }
  if (deletes && !isOwnFolder(subDir)) {
    add(
      SHARED_SUBDIR,
      'Add ${pv.metadata.name}, or both ${pvc.metadata.namespace} and ${pvc.metadata.name}, or set onDelete: retain.',
    );
  }
  return pitfalls;
}

function classPitfalls(storageClass: ClassView, installation?: Installation): Pitfall[] {
  const parameters = spelledAs(PARAMETERS, storageClass.parameters);
  const { subDir } = parameters;
  const fallback = textAt(installation?.values, 'controller.defaultOnDeletePolicy');
  const onDelete = (parameters.onDelete || fallback || 'delete').toLowerCase();
  const pitfalls = [
    ...missingParameters(parameters, ['server', 'share']),
    ...unknownParameters(parameters, PARAMETERS, 'rejects'),
    ...invalidParameters({ ...parameters, onDelete }, { onDelete: classProps.onDelete }),
    ...invalidParameters(parameters, { mountPermissions: classProps.mountPermissions }),
  ];
  if (onDelete === 'retain' && !subDir) return pitfalls;
  if (subDir) {
    const examples = '${pvc.metadata.name}, ${pvc.metadata.namespace} or ${pv.metadata.name}';
    pitfalls.push(...unknownTokens('subDir', subDir, SUBDIR_TOKENS, examples));
    if (onDelete === 'retain') return pitfalls;
    pitfalls.push(...subDirPitfalls(subDir, storageClass.deletes, installation?.version));
  }
  // Only options that a mount cannot negotiate by itself.
  const needed = storageClass.mountOptions.find((option) =>
    /^((mount)?port=(?!2049$)|xprtsec=|sec=krb)/.test(option),
  );
  if (storageClass.deletes && needed && !parameters['csi.storage.k8s.io/provisioner-secret-name']) {
    pitfalls.push({
      rule: 'driver-pitfall',
      severity: 'warning',
      message: `To delete a volume the driver mounts the share without the class's options, so without ${needed}.`,
      hint: 'Put mountOptions in a Secret and name it in csi.storage.k8s.io/provisioner-secret-name and -namespace.',
      at: ['mountOptions'],
    });
  }
  return pitfalls;
}

export const csiDriverNfs: Driver<typeof props, typeof classProps> = {
  type: 'csi-driver-nfs',
  summary: 'The Kubernetes NFS CSI driver: one directory of an export per volume.',
  props,
  example: {
    construct: 'CsiDriverNfs',
    props: {
      server: 'nfs.example.com',
      share: '/export',
      storageClasses: { nfs: { mountOptions: ['nfsvers=4.1'] } },
    },
  },
  chart: {
    upstream: {
      repo: 'https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts',
      name: 'csi-driver-nfs',
      version: '4.13.4',
    },
    namespace: 'kube-system',
    kubeletDir: { path: 'kubeletDir', since: '4.0.0' },
    settings: (given, { values, version }) => [
      { path: 'storageClass.create', value: isBefore(version, '4.7.0') ? undefined : false },
      { path: 'controller.replicas', value: given.controllerReplicas, prop: 'controllerReplicas' },
      ...affinity(given, values),
    ],
    defaults: { storageClass: { create: false }, volumeSnapshotClass: { create: false } },
    clusterKinds: (values) => [
      ...RBAC_KINDS,
      KINDS.csiDriver,
      ...kindsIf(
        valueAt(values, 'storageClass.create') || valueAt(values, 'storageClasses.0'),
        KINDS.storageClass,
      ),
      ...kindsIf(valueAt(values, 'externalSnapshotter.enabled'), KINDS.crd),
      ...kindsIf(valueAt(values, 'volumeSnapshotClass.create'), KINDS.volumeSnapshotClass),
    ],
    runsSnapshotController: (values) => valueAt(values, 'externalSnapshotter.enabled') === true,
    removesFiles: (values) =>
      !/^(retain|archive)$/i.test(textAt(values, 'controller.defaultOnDeletePolicy') ?? ''),
    pitfalls: versionPitfalls,
    deadValueCause: (path, values) => {
      const key = path.join('.');
      if (key.startsWith('controller.affinity.')) {
        return 'The chart drops an affinity without required nodeSelectorTerms. Add some, or use controllerReplicas.';
      }
      if (/^controller\.runOn(ControlPlane|Master)$/.test(key) && valueAt(values, 'controller.affinity')) {
        return 'controller.affinity overrides it. Remove one of the two.';
      }
      return key === 'externalSnapshotter.deletionPolicy'
        ? 'Set snapshots.deletionPolicy instead.'
        : undefined;
    },
  },
  classes: {
    props: classProps,
    binding: 'Immediate',
    expansion: true,
    knownAs: PROVISIONER,
    canExpand: true,
    canSnapshot: true,
    modes: shareModes,
    backend: ['server', 'share'],
    ignoresCase: true,
    parameters: Object.fromEntries(PARAMETERS.map((name) => [name, name])),
    provisioner: ({ values }) => textAt(values, 'driver.name') ?? PROVISIONER,
    pitfalls: classPitfalls,
    snapshotPitfalls: (parameters) => {
      const known = ['server', 'share', 'mountOptions'];
      return unknownParameters(spelledAs(known, parameters), known, 'rejects');
    },
  },
};
