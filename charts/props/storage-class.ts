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

export const classProps = {
  reclaimPolicy: defaulted(
    oneOf('What happens to a volume when its claim is deleted. Immutable.', ['Retain', 'Delete']),
    'Retain',
  ),
  volumeBindingMode: optional(
    oneOf('When a claim gets its volume. Immutable.', ['Immediate', 'WaitForFirstConsumer']),
  ),
  allowVolumeExpansion: optional(flag('Whether claims may grow.')),
  mountOptions: optional(texts('Mount options. A change reaches only new volumes.')),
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
