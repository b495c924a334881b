import { valueAt } from '../../core/data';
import { flag, oneOf, optional, text } from '../../core/fields';
import type { ClassView } from '../../core/kubernetes/storage-class';
import { checkParameters, driverPitfall, unknownTokens, unsafePath, type Pitfall } from '../common/pitfalls';
import { backendAddress, type System } from '../common/system';

export const CHART = 'nfs-subdir-external-provisioner';

export const PARAMETERS = {
  onDelete: optional(
    oneOf('What deleting a volume does to its directory. It overrides `archiveOnDelete`.', [
      'delete',
      'retain',
    ]),
  ),
  archiveOnDelete: optional(flag('`false` removes the directory instead of renaming it `archived-…`.')),
  pathPattern: optional(
    text("Each volume's directory, with `${.PVC.namespace}`, `${.PVC.name}` and the like."),
  ),
};

function patternRisk(pattern: string, deletes: boolean): string | undefined {
  if (/^[/.]*$/.test(pattern.replace(/\$\{\.PVC\.(labels|annotations)\.[^}]*\}/g, '')))
    return 'For a claim without that label or annotation, pathPattern gives the root of the export.';
  const segments = pattern.replace(/\$\{[^}]*\}/g, 'token').split('/');
  if (segments.filter(Boolean).length > 1)
    return 'Deletion uses only the last segment of a nested pathPattern: it misses the volume, or hits a top-level directory of that name.';
  const isUnique = pattern.includes('${.PVC.name}') && pattern.includes('${.PVC.namespace}');
  if (isUnique || !deletes) return undefined;
  return 'Different claims can get the same directory, and deleting one of them takes the data of all.';
}

function* classPitfalls({ parameters, deletes }: ClassView): Iterable<Pitfall> {
  const { onDelete, archiveOnDelete, pathPattern } = parameters;
  yield* checkParameters(parameters, { fields: PARAMETERS, unknown: 'ignores' });
  if (pathPattern) {
    const tokens = /^\.PVC\.(name|namespace|(labels|annotations)\..+)$/;
    const examples = '${.PVC.name}, ${.PVC.namespace}, ${.PVC.labels.KEY} or ${.PVC.annotations.KEY}';
    yield* unknownTokens('pathPattern', pathPattern, tokens, examples);
    const risk = patternRisk(pathPattern, deletes);
    const hint = 'Use a flat pattern with both ${.PVC.namespace} and ${.PVC.name}, or set onDelete: retain.';
    if (risk && onDelete !== 'retain') yield unsafePath('pathPattern', deletes, risk, hint);
  }
  if (deletes && onDelete === undefined && archiveOnDelete === undefined)
    yield {
      rule: 'delete-only-archives',
      message: 'Delete frees no space here: the provisioner only renames the directory to archived-NAME.',
      hint: 'Set archiveOnDelete: false to remove the data, or archiveOnDelete: true to say that this is meant.',
      at: ['reclaimPolicy'],
    };
}

export const nfsSubdirProvisioner: System = {
  operatorImages: /(^|\/)nfs-(subdir-external|client)-provisioner$/,
  chartPitfalls({ values, fromGit }) {
    // A copy in Git may have the server in its own values.yaml.
    if (fromGit || valueAt(values, 'nfs.server')) return [];
    const message = 'nfs.server is not set. The chart renders without it, but its pod cannot start.';
    return [driverPitfall(['values', 'nfs'], message, 'Set nfs.server.')];
  },
  storage: {
    charts: [CHART],
    backend: [
      { ...backendAddress('nfs.server'), prop: 'server' },
      { ...backendAddress('nfs.path', '/nfs-storage'), prop: 'path' },
    ],
    mountsBackend: true,
    classRemovesFiles: ({ onDelete, archiveOnDelete = '' }) =>
      onDelete === 'delete' || (onDelete !== 'retain' && /^(f|0)/i.test(archiveOnDelete)),
    folderParameter: 'pathPattern',
    classPitfalls,
  },
};
