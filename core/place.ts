import { isList, isMap, textAt, valueAt, type Path } from './data';
import { suggestsSecret } from './harmless';

/** What the surroundings of a value say about it. */
export interface Place {
  /** The name of the value: its key, the `name` beside it, or the flag before it. */
  readonly key: string;
  /**
   * A `field` has a meaning that Kubernetes, Argo CD or a driver defines. `free` text is whatever the user writes.
   * `guarded` is free text below a key such as `auth`, and `secret` is the content of a Secret.
   */
  readonly holds: 'field' | 'free' | 'guarded' | 'secret';
  /** Whether it is in a Secret, or in a patch of one. */
  readonly inSecret?: boolean;
}

export const FIELD: Place = { key: '', holds: 'field' };
export const FREE_TEXT: Place = { key: '', holds: 'free' };

const KNOWN_KINDS =
  /^(v1|(apps|batch|policy|autoscaling|(?!\w+\.x-)[\w.]+\.k8s\.io)\/\w+) |^argoproj\.io\/\w+ App(lication(Set)?|Project)$/;
const FREE_FIELDS =
  /^(env|args|command|annotations|data|binaryData|httpHeaders|helm|values|valuesObject|plugin|kustomize|jsonnet|elements|elementsYaml|templatePatch|info|message)$/;
/** These have the same meaning in Helm values and custom resources as in a pod. */
const COMMON_FIELDS =
  /^(tolerations|affinity|nodeSelector|matchLabels|matchExpressions|mountOptions|valueFrom|\w+KeyRef|remoteRef|dataFrom|secretKeys|capabilities)$/;
/** These keys say nothing, so the value is named by what is around it. */
const NAMELESS_KEYS = /^(value|values|string|array|default|content|literal)$/;

const isSecretKind = (kind: unknown): boolean =>
  typeof kind === 'string' && /^(Sealed|Sops)?Secret$/.test(kind);

/** The place of the value under a key. `label` is the `name` or the `path` beside that key. */
export function placeBelow(parent: Place, key: string, label?: string): Place {
  const { holds, inSecret } = parent;
  const isNameless = NAMELESS_KEYS.test(key);
  const at = (content: Place['holds']): Place => ({
    key: isNameless ? (label ?? parent.key) : key,
    holds: content,
    inSecret,
  });
  const isGuarded = holds === 'guarded' || (holds === 'free' && suggestsSecret(parent.key));
  const field = isNameless && label?.startsWith('/') ? (label.split('/')[1] ?? '') : key;
  const isContent =
    /^(stringData|encryptedData)$/.test(field) || (field === 'data' && (inSecret ?? isGuarded));
  if (holds === 'secret' || isContent || key.endsWith('/last-applied-configuration')) return at('secret');
  if (COMMON_FIELDS.test(key) || (key === 'values' && parent.key === 'matchExpressions')) return at('field');
  if (holds === 'field') return at(FREE_FIELDS.test(key) ? 'free' : 'field');
  return at(isGuarded ? 'guarded' : 'free');
}

/** The place of an argument. After a flag such as `-p`, nothing tells a port from a password. */
export function placeAfter(parent: Place, previous: unknown): Place {
  if (parent.holds !== 'free' || typeof previous !== 'string' || suggestsSecret(parent.key)) return parent;
  if (/^-[a-z]*[pPawWkKu]$/.test(previous) && previous.length <= 3) return { ...parent, key: 'password' };
  const isKey = /^--?[\w.-]+$/.test(previous) || (/^[\w.-]+:?$/.test(previous) && suggestsSecret(previous));
  return isKey ? { ...parent, key: previous.replace(/^-+|:$/g, '') } : parent;
}

/** The place of the value at one step below `container`. */
export function placeIn(container: unknown, parent: Place, step: string | number): Place {
  if (typeof step === 'number') return isList(container) ? placeAfter(parent, container[step - 1]) : parent;
  if (!isMap(container) || parent.holds === 'secret') return placeBelow(parent, step);
  const [apiVersion, kind] = [textAt(container, 'apiVersion'), textAt(container, 'kind')];
  const inSecret = isSecretKind(kind) || isSecretKind(textAt(container, 'target.kind')) || parent.inSecret;
  if (apiVersion !== undefined && kind !== undefined) {
    const isKnown = step === 'metadata' || step === 'apiVersion' || KNOWN_KINDS.test(`${apiVersion} ${kind}`);
    return placeBelow({ ...(isKnown ? FIELD : FREE_TEXT), inSecret }, step);
  }
  const label = textAt(container, 'name') ?? textAt(container, 'path') ?? textAt(container, 'key');
  return placeBelow({ ...parent, inSecret }, step, label);
}

export function placeAt(root: unknown, path: Path, top: Place = FIELD): Place {
  return path.reduce((place, step, index) => placeIn(valueAt(root, path.slice(0, index)), place, step), top);
}
