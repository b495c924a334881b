/* The changes of a review with what repeats said once. Only what is equal in every respect is folded. */
import { canonical, groupBy, unique } from '../../../core/data';
import type { FieldDiff } from '../../../core/differences';
import { DATA_KINDS, KINDS } from '../../../core/kubernetes/object';
import type { Change, ObjectChange } from '../../review/changes';
import type { DataChange } from '../../review/data-changes';

export interface Member extends Pick<ObjectChange, 'target' | 'namespace' | 'restarts'> {
  /** The target of the entry that it is listed under, or its own. */
  readonly parent: string;
  readonly clusters: readonly string[];
  /** Such an object is named, however large its group is. */
  readonly holdsData: boolean;
}

/** One object, or several to which the same happens. Each member has each of the fields. */
export interface ChangeGroup extends Pick<ObjectChange, 'action' | 'fate' | 'fields'> {
  readonly members: readonly [Member, ...Member[]];
}

/** A group with the groups of the objects that its members sync. */
export interface ChangeEntry extends ChangeGroup {
  readonly groups: readonly ChangeGroup[];
  readonly manualSync?: true;
}

export interface ClusterChanges {
  readonly clusters: readonly string[];
  readonly entries: readonly ChangeEntry[];
}

/** Fewer objects than this are easier to read one by one. */
const MIN_REPEATS = 3;
const MIN_COUNTED = 4;
/** More new or removed Applications than this are summed up. */
const MAX_APPLICATIONS = 20;

export const kindOf = ({ target }: { readonly target: string }): string => target.replace(/\/.*/s, '');

const isPlain = ({ action, fate }: Pick<ObjectChange, 'action' | 'fate'>): boolean =>
  action === 'changed' && fate === 'updated';
const fateKey = ({ action, fate }: Pick<ObjectChange, 'action' | 'fate'>): string => `${action} ${fate}`;
const fieldKey = ({ path, before, after }: FieldDiff): string => JSON.stringify([path, before, after]);

/** Each object starts as a group of its own. An Application that has an entry is not listed again below its parent. */
function toEntries(changes: readonly Change[], dataChanges: readonly DataChange[]): ChangeEntry[] {
  const withData = new Set(dataChanges.map(({ target, namespace }) => `${namespace} ${target}`));
  const keyOf = (object: ObjectChange): string => `${fateKey(object)} ${object.namespace} ${object.target}`;
  const withEntry = new Set(changes.map(keyOf));
  return changes.map((change) => {
    const toGroup = ({ action, fate, fields, target, namespace, restarts }: ObjectChange): ChangeGroup => {
      const kind = kindOf({ target });
      const holdsData =
        withData.has(`${namespace} ${target}`) ||
        (DATA_KINDS.includes(kind) && kind !== KINDS.crd.kind && kind !== 'Namespace');
      const { target: parent, clusters } = change;
      return {
        action,
        fate,
        fields,
        members: [{ target, namespace, restarts, parent, clusters, holdsData }],
      };
    };
    const rendered = change.rendered.filter(
      (object) => object.fields.length > 0 || !withEntry.has(keyOf(object)),
    );
    return { ...toGroup(change), groups: rendered.map(toGroup), manualSync: change.manualSync };
  });
}

const joined = <T extends ChangeGroup>(groups: readonly [T, ...T[]]): T => {
  const [first, ...others] = groups;
  return { ...first, members: [...first.members, ...others.flatMap(({ members }) => members)] };
};

/** Takes the fields that many objects share out of them, and gives one group for each set of such objects. */
function foldFields(entries: readonly ChangeEntry[]): ChangeEntry[] {
  const singles = entries.flatMap((entry) => [entry, ...entry.groups]);
  // A line that one object has twice, as in a script, is a different change from that line once.
  const uses = singles.flatMap((single, index) =>
    [...groupBy(single.fields, fieldKey)].map(([key, fields]) => ({
      key: `${fateKey(single)} ${fields.length} ${key}`,
      ...{ single, index, fields },
    })),
  );
  const repeats = [...groupBy(uses, ({ key }) => key).values()].filter(({ length }) => length >= MIN_REPEATS);
  const folded = new Set(repeats.flat().flatMap(({ fields }) => fields));
  const shared = [...groupBy(repeats, (repeat) => repeat.map(({ index }) => index).join()).values()].map(
    (alike): ChangeGroup => {
      const [[first, ...others]] = alike;
      const { action, fate, members } = joined([first.single, ...others.map(({ single }) => single)]);
      return { action, fate, members, fields: alike.flatMap(([{ fields }]) => fields) };
    },
  );
  const homeOf = ({ parent, clusters }: Member): string => canonical([parent, clusters]);
  const byHome = groupBy(shared, ({ members }) =>
    members.every(
      ({ parent, clusters, target }) =>
        parent === members[0].parent && clusters === members[0].clusters && target !== parent,
    )
      ? homeOf(members[0])
      : '',
  );
  const ownFields = ({ fields }: ChangeGroup): FieldDiff[] => fields.filter((field) => !folded.has(field));
  return [
    ...entries.map((entry) => {
      const home = homeOf(entry.members[0]);
      const groups = entry.groups.flatMap((group) => {
        const fields = ownFields(group);
        return fields.length === 0 && group.fields.length > 0 ? [] : { ...group, fields };
      });
      const ofEntry = byHome.get(home) ?? [];
      byHome.delete(home);
      return { ...entry, fields: ownFields(entry), groups: [...groups, ...ofEntry] };
    }),
    ...(byHome.get('') ?? []).map((group) => ({ ...group, groups: [] })),
  ];
}

/** Joins the added and the removed objects that share a key, if they are many. Objects with data stay alone. */
function counted<T extends ChangeGroup>(groups: readonly T[], keyOf: (group: T) => string | undefined): T[] {
  const alike = groupBy(groups, (group) => {
    const key = group.action === 'changed' || group.members[0].holdsData ? undefined : keyOf(group);
    return key === undefined ? group : `${fateKey(group)} ${key}`;
  });
  return [...alike.values()].flatMap((same) => (same.length >= MIN_COUNTED ? [joined(same)] : same));
}

function countKinds(entries: readonly ChangeEntry[]): ChangeEntry[] {
  const parents = groupBy(entries, (entry) =>
    entry.action !== 'changed' && entry.groups.length > 0
      ? `${fateKey(entry)} ${kindOf(entry.members[0])} ${entry.manualSync}`
      : entry,
  );
  const summed = [...parents.values()].flatMap((same) =>
    same.length > MAX_APPLICATIONS
      ? [{ ...joined(same), groups: same.flatMap(({ groups }) => groups) }]
      : same,
  );
  return counted(summed, ({ groups, members, manualSync }) =>
    groups.length === 0 ? `${kindOf(members[0])} ${manualSync}` : undefined,
  ).map((entry) =>
    entry.action === 'changed' ? entry : { ...entry, groups: counted(entry.groups, () => '') },
  );
}

const clustersOf = ({ members }: ChangeGroup): string[] =>
  unique(
    members.flatMap(({ clusters }) => clusters),
    String,
  );

export function changeDigest(
  changes: readonly Change[],
  dataChanges: readonly DataChange[] = [],
): ClusterChanges[] {
  const entries = foldFields(toEntries(changes, dataChanges)).filter(
    (entry) =>
      !isPlain(entry) ||
      entry.fields.length + entry.groups.length > 0 ||
      entry.members[0].restarts ||
      entry.manualSync,
  );
  return [...groupBy(entries, (entry) => clustersOf(entry).join(', ')).values()].map((group) => ({
    clusters: clustersOf(group[0]),
    entries: countKinds(group),
  }));
}
