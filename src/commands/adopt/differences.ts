import { canonical, formatPath, isList } from '../../../core/data';
import { Masker, type Difference } from '../../../core/differences';

/* The wording of a difference between an object and what the cluster file makes of it. */

const masker = new Masker();

/** The items of one list that another does not have. */
export function lacking(items: unknown, others: unknown): unknown[] {
  const known = isList(others) ? others.map(canonical) : [];
  return isList(items) ? items.filter((item) => !known.includes(canonical(item))) : [];
}

export function isReordering({ before, after }: Difference): boolean {
  return (
    isList(before) && isList(after) && lacking(before, after).length + lacking(after, before).length === 0
  );
}

/** Such as `sync-options gains Prune=false`. */
export function describeDifference({ path, before, after }: Difference): string {
  const name = formatPath(path);
  const show = (value: unknown): string => masker.show(value, path);
  if (after === undefined) return `${name} is lost`;
  if (!isList(before) || !isList(after))
    return `${name} goes from ${before === undefined ? 'unset' : show(before)} to ${show(after)}`;
  const parts = Object.entries({ gains: lacking(after, before), loses: lacking(before, after) })
    .filter(([, items]) => items.length > 0)
    .map(([verb, items]) => `${verb} ${items.map(show).join(', ')}`);
  return `${name} ${parts.join(' and ') || 'changes its order'}`;
}
