import { valueAt, type Data } from '../../core/data';
import { flag, integer, oneOf, optional, text } from '../../core/fields';
import { configFile } from '../../core/kubernetes/config-file';
import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import type { ClassResource } from '../../core/model/resource';
import { checkParameters, driverPitfall, type Pitfall } from '../common/pitfalls';
import { goesBack, skipsMinor } from '../common/steps';
import { longhornBackups } from './backups';
import { GROUP, inChartTerms } from './settings';
import type { Setup, StorageSetting, System } from '../common/system';
import { builtinClassPitfalls, strictLocalPitfalls } from './strict-local';
import { podsOfManager } from './network';
import { parseImage } from '../../core/kubernetes/image';
import { asWorkload } from '../../core/kubernetes/workload';

const MANAGER = /(^|[/-])longhorn-manager$/;

/** The releases for which Longhorn has announced a regression. */
const REGRESSIONS = ['1.7.0', '1.9.0', '1.10.0', '1.10.1', '1.11.0'];

const LOCALITIES = ['disabled', 'best-effort', 'strict-local'] as const;
const BALANCING = ['ignored', 'disabled', 'least-effort', 'best-effort'] as const;

export const TUNING_PARAMETERS = {
  dataLocality: optional(oneOf('Whether a replica is kept beside the pod.', LOCALITIES)),
  replicaAutoBalance: optional(oneOf('How replicas are spread.', BALANCING)),
  dataEngine: optional(oneOf('The data engine.', ['v1', 'v2'])),
  staleReplicaTimeout: optional(integer('Minutes until a failed replica is given up.')),
  migratable: optional(flag('Whether a virtual machine can move with it.')),
};

const FIELDS = {
  ...TUNING_PARAMETERS,
  numberOfReplicas: text('How many copies a volume has.', {
    pattern: '^(1?\\d|20)$',
    expects: 'a whole number up to 20',
  }),
  encrypted: flag('Whether the volume is encrypted.'),
  disableRevisionCounter: flag('Whether writes go uncounted.'),
};

function* classPitfalls(
  { parameters: written }: ClassResource,
  _installation: unknown,
  setups: readonly Setup[],
): Iterable<Pitfall> {
  const parameters = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== ''));
  yield* checkParameters(parameters, { fields: FIELDS });
  yield* strictLocalPitfalls(parameters, setups);
}

function* chartPitfalls({ values, version = '' }: Installation): Iterable<Pitfall> {
  if (REGRESSIONS.includes(version)) {
    const message = `Longhorn has announced a regression in ${version}.`;
    yield driverPitfall(['version'], message, 'Use the latest patch of that minor version.', 'warning');
  }
  if (valueAt(values, 'preUpgradeChecker.upgradeVersionCheck') === false) {
    const message = 'Without upgradeVersionCheck, Longhorn starts on data that it cannot read.';
    yield driverPitfall(['values', 'preUpgradeChecker'], message, 'Switch off only jobEnabled.', 'warning');
  }
}

function valuesIn(object: KubeObject): Data | undefined {
  const isSetting = object.kind === 'Setting' && groupKindOf(object).group === GROUP;
  const settings = isSetting
    ? { [object.metadata.name]: object.value }
    : configFile(object, 'default-setting.yaml');
  return settings === undefined ? undefined : { defaultSettings: inChartTerms(settings) };
}

/** Reads the part of a setting that turns erasing on. */
function eraser(name: string, isOn: RegExp): Pick<StorageSetting, 'key' | 'items'> {
  const key = `defaultSettings.${name}`;
  return { key, items: ({ values }) => isOn.exec(String(valueAt(values, key)))?.slice(0, 1) ?? [] };
}

const ORPHANS = {
  severity: 'warning',
  effect:
    'Longhorn then erases each replica folder that no Volume claims, which after a reinstall is all of them.',
  safeWay: 'Look through the orphans first, or delete them by hand.',
} as const;

export const longhorn: System = {
  podsOf: (object) =>
    asWorkload(object).pod.containers.some(({ image }) => MANAGER.test(parseImage(image).repository)) &&
    object.kind === 'DaemonSet'
      ? podsOfManager(object)
      : [],
  apis: [{ group: 'longhorn.io', charts: ['longhorn'] }],
  backupTool: longhornBackups,
  chartPitfalls,
  programs: [
    {
      name: 'Longhorn',
      images: MANAGER,
      charts: ['longhorn'],
      steps: [
        {
          when: goesBack('patch'),
          effect:
            'Longhorn has no way back, not even by a patch. Its managers refuse to start, so the data stays and no volume can be attached.',
          safeWay: 'Keep the version or go forward. If the higher one never started, waive this.',
        },
        {
          when: skipsMinor,
          effect:
            'Longhorn takes one minor version at a time. Its managers refuse to start, so the data stays and no volume can be attached.',
          safeWay:
            'Go through each minor version in a pull request of its own, and upgrade the engines after each.',
        },
      ],
    },
  ],
  kinds: [
    {
      group: GROUP,
      kind: 'Volume',
      loss: () => ({
        text: 'Longhorn erases its replicas and removes its PersistentVolume and claim, even with reclaim policy Retain.',
      }),
    },
  ],
  storage: {
    optionalSecrets: ['defaultBackupStore', 'defaultSettings'].map(
      (key) => `${key}.backupTargetCredentialSecret`,
    ),
    charts: ['longhorn'],
    images: MANAGER,
    managerImages: /longhorn-manager/,
    valuesIn,
    backend: [
      {
        key: 'defaultSettings.defaultDataPath',
        fallback: '/var/lib/longhorn',
        severity: 'warning',
        effect:
          'No data moves: nodes that have a disk keep the old folder, and only new nodes use the new one.',
        safeWay: 'Add the new disk to each node in Longhorn, and evict the old disk before you remove it.',
      },
      ...['defaultSettings', 'defaultBackupStore'].map((parent): StorageSetting => ({
        key: `${parent}.backupTarget`,
        severity: 'warning',
        effect: 'No backup moves, and those in the old target can no longer be restored from here.',
        safeWay: 'Copy the backups first, or keep the old target as a second one.',
      })),
    ],
    erasers: [
      {
        ...eraser('deletingConfirmationFlag', /^true$/),
        effect:
          'With this flag the uninstall Job erases every volume, attached ones too. From Argo CD 3.3, removing or renaming the Application runs that Job.',
        safeWay: 'Leave it off, unless this is the first step of uninstalling Longhorn.',
      },
      { ...eraser('orphanResourceAutoDeletion', /replica-data/), ...ORPHANS },
      { ...eraser('orphanAutoDeletion', /^true$/), ...ORPHANS },
    ],
    classPitfalls,
    pitfalls: builtinClassPitfalls,
    provisioners: /^driver\.longhorn\.io$/,
  },
};
