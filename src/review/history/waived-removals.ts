import { unique } from '../../../core/data';
import type { Waiver } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import type { Comparison } from '../../../core/model/comparison';
import { objectRemoved } from '../../rules/data/lost-objects';
import type { History } from './history';

/** `object-removed` also reports these kinds, which hold no data or are never pruned. */
const WITHOUT_DATA = /^(StorageClass|VolumeSnapshotClass|CSIDriver|CustomResourceDefinition)\//;

/** Whether the object of a waiver is in Git at the base, or was so just before the waiver was written. */
async function isKnownToHistory({ target, change }: Waiver, history: History): Promise<boolean> {
  const log = await history.log;
  const [base] = log.commits;
  if (!base) return false;
  const name = target.slice(target.indexOf('/') + 1);
  const text = change ?? target;
  const waiverFiles = await log.filesWith(text, base.id);
  const editing = log.commits.filter(({ files }) => files.some((path) => waiverFiles.includes(path)));
  const added = (await log.changing(text.replace(/[^\w/-]/g, '.'), editing, waiverFiles)).at(-1);
  const parent = added && log.commits[log.commits.indexOf(added) + 1];
  for (const { id } of parent ? [base, parent] : [base]) {
    const objects = await history.objectsNamed(
      name,
      id,
      (node) => added?.files.some((path) => node.reads(path)) === true,
    );
    if (objects.some((object) => object.target === target)) return true;
  }
  return false;
}

/**
 * The targets of the waivers that let data leave Git, where history does not show which Application had it. `seen` are
 * the targets that history has shown already.
 */
export async function untracedRemovals(
  waivers: readonly Waiver[],
  seen: readonly string[],
  { before, after }: Comparison,
  history: History,
): Promise<string[]> {
  const known = [...seen, ...[...before.resources, ...after.resources].map(({ target }) => target)];
  const removals = waivers.filter(
    ({ rule, target, cluster = '*' }) =>
      rule === objectRemoved.id &&
      matchesGlob(cluster, after.facts.name) &&
      !WITHOUT_DATA.test(target) &&
      !known.some((candidate) => matchesGlob(target, candidate)),
  );
  const untraced: string[] = [];
  for (const waiver of unique(removals, ({ target, change }) => `${target} ${change}`))
    if (!(await isKnownToHistory(waiver, history))) untraced.push(waiver.target);
  return unique(untraced);
}
