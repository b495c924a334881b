import { shellWord } from '../../../core/text';

/** What `move --class` is asked for. */
export interface Copy {
  readonly namespace: string;
  readonly name: string;
  readonly className: string;
  /** The name of the second claim. */
  readonly to: string;
  readonly image?: string;
}

export const derivedName = (name: string, className: string): string => `${name}-${className}`;

/** The command leaves out the image, so that a later run may use another one. */
export function commandOf({ namespace, name, className, to }: Copy, image?: string): string {
  const naming = to === derivedName(name, className) ? '' : ` --to ${to}`;
  return `stowage move ${namespace}/${name} --class ${className}${naming}${image ? ` --image ${shellWord(image)}` : ''}`;
}
