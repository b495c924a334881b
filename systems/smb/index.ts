import { oneOf, text } from '../../core/fields';
import type { ClassResource } from '../../core/model/resource';
import {
  invalidParameters,
  isOwnFolder,
  parametersToProvision,
  SHARED_SUBDIR,
  spelledAs,
  SUBDIR_TOKENS,
  unknownParameters,
  unknownTokens,
  unsafePath,
  type Pitfall,
} from '../common/pitfalls';
import { RENAMED, type System } from '../common/system';

const SECRET = 'csi.storage.k8s.io/provisioner-secret-name';

export const FIELDS = {
  source: text('The share.', { pattern: '^[/\\\\]{2}[^/\\\\]', expects: 'the form //host/share' }),
  subDir: text("Each volume's folder."),
  onDelete: oneOf('What deleting a volume does to its folder.', ['delete', 'retain', 'archive']),
};

function folderPitfalls(subDir: string, removes: boolean): Pitfall[] {
  const examples = '${pv.metadata.name}, or both ${pvc.metadata.namespace} and ${pvc.metadata.name}';
  return [
    ...unknownTokens('subDir', subDir, SUBDIR_TOKENS, examples),
    ...(removes && !isOwnFolder(subDir)
      ? [unsafePath('subDir', true, SHARED_SUBDIR, `Add ${examples}, or set onDelete: retain.`)]
      : []),
  ];
}

function classPitfalls({ parameters: given, deletes, mountOptions }: ClassResource): Pitfall[] {
  const parameters = spelledAs(Object.keys(FIELDS), given);
  const { source, subDir } = parameters;
  const onDelete = (parameters.onDelete || 'delete').toLowerCase();
  const canMount = Boolean(parameters[SECRET]) || mountOptions.includes('guest');
  const noFolder = `Without ${SECRET} or subDir the driver makes no folder, so all volumes share the root of the share.`;
  return [
    ...parametersToProvision(parameters, ['source']),
    ...unknownParameters(parameters, Object.keys(FIELDS), 'rejects'),
    ...invalidParameters({ ...parameters, onDelete }, FIELDS),
    ...(subDir ? folderPitfalls(subDir, deletes && canMount && onDelete !== 'retain') : []),
    ...(source && !subDir && !canMount
      ? [unsafePath('source', false, noFolder, `Set ${SECRET} and -namespace.`)]
      : []),
  ];
}

export const smb: System = {
  name: 'csi-driver-smb',
  storage: {
    charts: ['csi-driver-smb'],
    images: /(^|\/)(smbplugin|smb-csi)$/,
    provisioners: /^smb\.csi\.k8s\.io$/,
    names: [{ key: 'driver.name', fallback: 'smb.csi.k8s.io', option: '--drivername', ...RENAMED }],
    classPitfalls,
  },
};
