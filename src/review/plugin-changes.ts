import { sameData } from '../../core/data';
import type { Pair } from '../../core/fate/transition';
import type { ChangedFile, UncheckedInput } from '../../core/model/unchecked-input';
import { listed } from '../../core/text';
import type { ApplicationNode } from '../load/sources/application-node';
import { changedEncryptedValues, isLogin } from './encrypted-values';

/** If one side builds without the plugin, a plain fault on the other side is real: the change breaks or repairs it. */
function markBroken(...nodes: ApplicationNode[]): void {
  if (nodes.every(({ uncheckedSources }) => uncheckedSources.length > 0)) return;
  for (const { uncheckedInputs } of nodes)
    for (const [index, input] of uncheckedInputs.entries())
      if (input.seemsBroken) uncheckedInputs[index] = { ...input, isBroken: true, mayReadAnyFile: false };
}

/**
 * A plugin's input is judged as a kustomization, a chart or plain manifests. If a change alters what only the plugin
 * reads, this adds that to the unchecked inputs. Both sides get it, so that their objects are still compared.
 */
export function addPluginChanges(
  { before, after }: Required<Pair<ApplicationNode>>,
  changedFiles: readonly ChangedFile[],
): void {
  const nodes = [before, after];
  const plugins = nodes.flatMap(({ sources }) => sources.flatMap(({ plugin }) => plugin ?? []));
  const name = plugins.at(-1)?.name;
  if (name === undefined) return;
  // A source that is unchecked on one side only has its finding already.
  if (before.uncheckedSources.length !== after.uncheckedSources.length) return markBroken(before, after);
  // A chart that is not rendered at all has a finding of its own.
  if (nodes.some(({ releases }) => releases.some(({ uncheckedReason }) => uncheckedReason))) return;
  const add = (input: Omit<UncheckedInput, 'subject'>): void => {
    for (const node of nodes) node.uncheckedInputs.push({ subject: node.resource, ...input });
  };
  const readsAny = (path: string): boolean => nodes.some((node) => node.reads(path));
  const settingsOf = ({ sources }: ApplicationNode): unknown[] =>
    sources.flatMap(({ plugin }) => plugin?.settings ?? []);
  if (!sameData(settingsOf(before), settingsOf(after)))
    add({
      reason: `The env, the parameters or the generators of ${name} change, and Stowage does not run it.`,
      reads: readsAny,
    });
  const paths = changedFiles
    .map(({ path }) => path)
    .filter((path) => plugins.some(({ mayRead }) => mayRead(path)));
  const keys = changedEncryptedValues([before, after], paths);
  if (paths.length === 0 || keys?.length === 0) return;
  const areSelfContained = paths.every((path) =>
    plugins.some(({ isSelfContained }) => isSelfContained?.(path)),
  );
  add({
    reason: `Only ${name} may read ${listed(paths)}, and Stowage does not run it.`,
    reads: areSelfContained ? (path) => paths.includes(path) : readsAny,
    isSelfContained: areSelfContained,
    losesNothing: keys?.every(isLogin),
  });
}
