import { formatPath, put, type Path } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { labelSelector, type LabelSelector } from '../../../core/kubernetes/selectors';
import { LIMITS } from '../../../core/limits';
import type { Toolbox } from '../helm/toolbox';
import type { Snapshot } from '../tree/snapshot';
import type { Engine } from './engine';
import { asStringMap, type Params } from './parameters';

export interface SetContext {
  /** Opens a repository at a revision. Throws an UncheckedError if it cannot. */
  open(repoURL: string, revision: string): Promise<Snapshot>;
  /** The Secrets of the input that have the label argocd.argoproj.io/secret-type: cluster. */
  readonly clusterSecrets: readonly KubeObject[];
  /**
   * The cluster Secrets on the other side of the change. If a selector matches one of those, its clusters are known to
   * be in Git.
   */
  readonly otherSecrets?: readonly KubeObject[];
  readonly tools: Toolbox;
}

/** What the generators share while one ApplicationSet is expanded. */
export interface SetRun {
  readonly context: SetContext;
  readonly isGo: boolean;
  readonly engine: Engine;
  readonly unchecked: Set<string>;
  readonly possiblyUnchecked: Set<string>;
}

/** Adds a generator's `values`, which may use its other parameters. */
export async function withValues(
  parameters: Params,
  values: StringMap,
  path: Path,
  { engine, isGo }: SetRun,
): Promise<Params> {
  const entries = Object.entries(values);
  if (entries.length === 0) return parameters;
  const fields = entries.map(([key, text]) => ({ text, path: [...path, 'values', key] }));
  const texts = await engine.fill(fields, parameters);
  const filled: Record<string, string> = {};
  for (const [index, [key]] of entries.entries()) put(filled, isGo ? key : `values.${key}`, texts[index]);
  return { ...parameters, ...(isGo ? { values: asStringMap(filled) } : filled) };
}

/** This leaves the whole ApplicationSet unchecked, while any other UncheckedError affects only one generator. */
export class TooMany extends UncheckedError {}

export function checkCount(count: number): void {
  if (count <= LIMITS.setApplications) return;
  const limit = LIMITS.setApplications.toLocaleString('en');
  throw new TooMany(`The ApplicationSet generates more than the limit of ${limit} Applications.`);
}

/** Reads a selector, and gives undefined for an empty one. Throws an InputError if the controller would refuse it. */
export function selectorOf(value: unknown, path: Path): LabelSelector {
  const selector = labelSelector(value);
  if (!selector) return undefined;
  for (const [index, { operator, values }] of selector.matchExpressions.entries()) {
    const allowed = values.length > 0 ? ['In', 'NotIn'] : ['Exists', 'DoesNotExist'];
    if (allowed.includes(operator)) continue;
    throw new InputError(
      `${formatPath([...path, 'selector', 'matchExpressions', index])} has the operator ${operator || '""'} with ${values.length > 0 ? 'values' : 'no values'}.`,
      'Use In or NotIn with values, or Exists or DoesNotExist without.',
    );
  }
  return selector.matchExpressions.length + Object.keys(selector.matchLabels).length > 0
    ? selector
    : undefined;
}
