import * as Type from '@sinclair/typebox';
import {
  defaulted,
  flag,
  group,
  list,
  oneOf,
  optional,
  stringMap,
  text,
  texts,
  type Defaulted,
  type Props,
} from '../../core/fields';

export type BindingMode = 'Immediate' | 'WaitForFirstConsumer';

export interface ClassDefaults {
  /** The default of `volumeBindingMode`. Without it, that is `Immediate`. */
  readonly binding?: BindingMode;
  /** Whether a resize works. */
  readonly canExpand: boolean;
  /** The default of `allowVolumeExpansion`. Without it, that is `canExpand`. */
  readonly expansion?: boolean;
}

const topologyTerm = group('', {
  matchLabelExpressions: list(
    'Node labels that must all match.',
    group('', {
      key: text('The node label.'),
      values: { ...texts('Its allowed values.'), minItems: 1, uniqueItems: true },
    }),
  ),
});

const backupProps = {
  schedule: text('When a backup starts: a cron line of five fields, or a word such as `@daily`.'),
  retain: Type.Unsafe<string | number>({
    ...text('How many backups are kept, or for how long, such as `36h`, `30d` or `8w`.', {
      pattern: '^([1-9]\\d{0,2}|[1-9]\\d{0,4}[hdw])$',
      expects: 'a count below 1000, or a duration such as 36h, 30d or 8w',
    }),
    type: ['string', 'integer'],
    minimum: 1,
    maximum: 999,
  }),
  defaultGroup: optional(
    flag(
      'With Longhorn: also backs up every volume that has no job, such as those from before `backup` was set. The default is true if every Longhorn class has `backup`.',
    ),
  ),
};

export type BackupProps = Props<typeof backupProps>;

export const classProps = {
  reclaimPolicy: defaulted(
    oneOf('What happens to a volume when its claim is deleted. Immutable.', ['Retain', 'Delete']),
    'Retain',
  ),
  volumeBindingMode: optional(
    oneOf('When a claim gets its volume. Immutable.', ['Immediate', 'WaitForFirstConsumer']),
  ),
  allowVolumeExpansion: optional(flag('Whether claims may grow.')),
  mountOptions: optional(texts('Mount options. A change applies only to new volumes.')),
  allowedTopologies: optional({ ...list('Where volumes may be made.', topologyTerm), uniqueItems: true }),
  default: defaulted(flag('Makes this the class of claims that name none.'), false),
  parameters: optional(
    Type.Unsafe<Readonly<Record<string, string | null>>>({
      ...stringMap('More driver parameters, as written; `null` leaves out one that Stowage adds. Immutable.'),
      additionalProperties: { type: ['string', 'null'] },
    }),
  ),
  labels: optional(stringMap('Labels of the class.')),
  annotations: optional(stringMap('Annotations of the class.')),
  backup: optional(
    group("Backs up its volumes, with Longhorn's own jobs or else with the cluster's Velero.", backupProps),
  ),
  recreate: defaulted(
    flag('Lets Argo CD delete and recreate the class when an immutable field changes.'),
    false,
  ),
};

export type StorageClassProps = Props<typeof classProps>;

/** The two props whose defaults differ from driver to driver. */
export function driverClassDefaults({ binding = 'Immediate', canExpand, expansion }: ClassDefaults): {
  volumeBindingMode: Defaulted<BindingMode>;
  allowVolumeExpansion: Defaulted<boolean>;
} {
  return {
    volumeBindingMode: defaulted<BindingMode>(classProps.volumeBindingMode, binding),
    allowVolumeExpansion: defaulted<boolean>(classProps.allowVolumeExpansion, expansion ?? canExpand),
  };
}
