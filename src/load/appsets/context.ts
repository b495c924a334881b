import { put, type Path } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import type { Toolbox } from '../helm/toolbox';
import type { Snapshot } from '../tree/snapshot';
import type { Engine } from './engine';
import { asStringMap, type Params } from './parameters';

export interface SetContext {
  /** A repository at a revision. Throws an Unfollowable. */
  open(repoURL: string, revision: string): Promise<Snapshot>;
  /** The Secrets of the input that have the label argocd.argoproj.io/secret-type: cluster. */
  readonly clusterSecrets: readonly KubeObject[];
  /** Those on the other side of a change. A selector that chose one of them is known to choose from Git. */
  readonly otherSecrets?: readonly KubeObject[];
  readonly tools: Toolbox;
}

/** What the generators of one set share. */
export interface SetRun {
  readonly context: SetContext;
  readonly isGo: boolean;
  readonly engine: Engine;
  readonly gaps: Set<string>;
  readonly caveats: Set<string>;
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
