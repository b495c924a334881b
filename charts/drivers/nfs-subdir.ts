import { textAt, unlessEmpty, valueAt } from '../../core/data';
import { ABSOLUTE_PATH, flag, HOST, oneOf, optional, text, texts } from '../../core/fields';
import { KINDS } from '../../core/kubernetes/object';
import type { ClassView } from '../../core/kubernetes/storage-class';
import type { Installation } from '../../core/model/release';
import {
  invalidParameters,
  unknownParameters,
  unknownTokens,
  unsafePath,
  type Pitfall,
} from '../../systems/common/pitfalls';
import { fullName } from '../../systems/common/system';
import { kindsIf, RBAC_KINDS, shareModes, type Driver } from './driver';

const CHART = 'nfs-subdir-external-provisioner';

const props = {
  server: text('The NFS server.', HOST),
  path: text('The exported path.', ABSOLUTE_PATH),
  provisioner: optional(
    text("The provisioner's name. The default is the chart's, which follows the release name."),
  ),
  mountOptions: optional(texts("Options for the provisioner's own mount. Volumes get those of their class.")),
};

const classProps = {
  onDelete: optional(
    oneOf('What deleting a volume does to its directory. It beats `archiveOnDelete`.', ['delete', 'retain']),
  ),
  archiveOnDelete: optional(flag('`false` removes the directory instead of renaming it `archived-…`.')),
  pathPattern: optional(
    text("Each volume's directory, with `${.PVC.namespace}`, `${.PVC.name}` and the like."),
  ),
};

/** The name that the chart gives the provisioner. */
function provisioner({ values, releaseName }: Installation): string {
  return (
    textAt(values, 'storageClass.provisionerName') || `cluster.local/${fullName(CHART, releaseName, values)}`
  );
}

function patternPitfalls(pattern: string, deletes: boolean): Pitfall[] {
  const flat = 'Use a flat pattern with both ${.PVC.namespace} and ${.PVC.name}, or set onDelete: retain.';
  const unsafe = (message: string): Pitfall[] => [unsafePath('pathPattern', deletes, message, flat)];
  if (/^[/.]*$/.test(pattern.replace(/\$\{\.PVC\.(labels|annotations)\.[^}]*\}/g, ''))) {
    return unsafe('For a claim without that label or annotation, pathPattern gives the root of the export.');
  }
  const segments = pattern.replace(/\$\{[^}]*\}/g, 'token').split('/');
  if (segments.filter(Boolean).length > 1) {
    return unsafe(
      'Deletion uses only the last segment of a nested pathPattern: it misses the volume, ' +
        'or hits a top-level directory of that name.',
    );
  }
  const isUnique = pattern.includes('${.PVC.name}') && pattern.includes('${.PVC.namespace}');
  if (isUnique || !deletes) return [];
  return unsafe(
    'Different claims can get the same directory, and deleting one of them takes the data of all.',
  );
}

function classPitfalls({ parameters, deletes }: ClassView): Pitfall[] {
  const { onDelete, archiveOnDelete, pathPattern } = parameters;
  const pitfalls = [
    ...unknownParameters(parameters, Object.keys(classProps), 'ignores'),
    ...invalidParameters(parameters, classProps),
  ];
  if (pathPattern) {
    const tokens = /^\.PVC\.(name|namespace|(labels|annotations)\..+)$/;
    const examples = '${.PVC.name}, ${.PVC.namespace}, ${.PVC.labels.KEY} or ${.PVC.annotations.KEY}';
    pitfalls.push(...unknownTokens('pathPattern', pathPattern, tokens, examples));
    if (onDelete !== 'retain') pitfalls.push(...patternPitfalls(pathPattern, deletes));
  }
  if (deletes && onDelete === undefined && archiveOnDelete === undefined) {
    pitfalls.push({
      rule: 'delete-only-archives',
      message: 'Delete frees no space here: the provisioner only renames the directory to archived-NAME.',
      hint: 'Set archiveOnDelete: false to remove the data, or archiveOnDelete: true to say that this is meant.',
      at: ['reclaimPolicy'],
    });
  }
  return pitfalls;
}

export const nfsSubdir: Driver<typeof props, typeof classProps> = {
  type: 'nfs-subdir',
  summary: 'nfs-subdir-external-provisioner: one directory of an export per volume, without CSI.',
  props,
  example: {
    construct: 'NfsSubdir',
    props: {
      server: 'nfs.example.com',
      path: '/export',
      storageClasses: { 'nfs-subdir': { reclaimPolicy: 'Retain' } },
    },
  },
  chart: {
    upstream: { repo: `https://kubernetes-sigs.github.io/${CHART}/`, name: CHART, version: '4.0.18' },
    backend: ['nfs.server', 'nfs.path'],
    settings: (given) => [
      { path: 'storageClass.create', value: false },
      { path: 'storageClass.provisionerName', value: given.provisioner, prop: 'provisioner' },
      { path: 'nfs.server', value: given.server, prop: 'server' },
      { path: 'nfs.path', value: given.path, prop: 'path' },
      { path: 'nfs.mountOptions', value: unlessEmpty(given.mountOptions), prop: 'mountOptions' },
    ],
    defaults: { storageClass: { create: true, name: 'nfs-client' }, nfs: { path: '/nfs-storage' } },
    clusterKinds: (values) => [
      ...RBAC_KINDS,
      ...kindsIf(valueAt(values, 'nfs.mountOptions.0'), KINDS.persistentVolume),
      ...kindsIf(valueAt(values, 'storageClass.create') !== false, KINDS.storageClass),
    ],
    pitfalls: ({ values, fromGit }) => {
      // A copy in Git may have the server in its own values.yaml.
      if (fromGit || valueAt(values, 'nfs.server')) return [];
      const message = 'nfs.server is not set. The chart renders without it, but its pod cannot start.';
      return [{ rule: 'driver-pitfall', message, hint: 'Set nfs.server.', at: ['values', 'nfs'] }];
    },
  },
  classes: {
    props: classProps,
    binding: 'Immediate',
    expansion: false,
    knownAs: CHART,
    canExpand: false,
    canSnapshot: false,
    modes: shareModes,
    parameters: { onDelete: 'onDelete', archiveOnDelete: 'archiveOnDelete', pathPattern: 'pathPattern' },
    provisioner,
    pitfalls: classPitfalls,
    removesFiles: ({ onDelete, archiveOnDelete = '' }) =>
      onDelete === 'delete' || (onDelete !== 'retain' && /^(f|0)/i.test(archiveOnDelete)),
  },
};
