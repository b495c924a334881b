import {
  defaulted,
  flag,
  list,
  oneOf,
  optional,
  stringMap,
  text,
  texts,
  type Props,
} from '../../core/fields';

const SIZE = {
  pattern: '^(?=[\\d.]*[1-9])\\d+(\\.\\d+)?([KMGTPE]i|[kMGTPE])$',
  expects: 'a size such as 500Gi',
};
const NAMESPACE = {
  pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$',
  expects: 'a name of lower-case letters, digits and hyphens',
};
const ACCESS_MODES = ['ReadWriteOnce', 'ReadWriteOncePod', 'ReadWriteMany', 'ReadOnlyMany'] as const;

export const volumeProps = {
  namespace: text('The namespace of the claim.', NAMESPACE),
  claim: optional(text("The name of the claim. The default is the volume's.")),
  size: defaulted(
    text('The size that the volume and its claim state. It is not enforced. Immutable.', SIZE),
    '1Gi',
  ),
  accessModes: optional({
    ...list(
      'The default is ReadWriteOnce for a disk, and ReadWriteMany for a share, or ReadOnlyMany with `readOnly`. Immutable.',
      oneOf('', ACCESS_MODES),
    ),
    minItems: 1,
    uniqueItems: true,
  }),
  readOnly: defaulted(flag('Mounts the volume read-only, whatever a pod asks for. Immutable.'), false),
  mountOptions: optional(
    texts("Mount options, in place of the component's. A change applies only to new mounts."),
  ),
  storageClassName: optional(
    text('The class that the volume and its claim name. The default is none. Immutable.'),
  ),
  labels: optional(stringMap('Labels of the volume and its claim.')),
  annotations: optional(stringMap('Annotations of the volume and its claim.')),
};

export type VolumeProps = Props<typeof volumeProps>;

/** For the props of a component whose classes have `inheritsMountOptions`. */
export const defaultMountOptions = optional(texts('The default mount options of its classes and volumes.'));
