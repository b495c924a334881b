/* The changes of a review with what repeats said once. Only what is equal in every respect is folded. */
import { groupBy, unique } from '../../../core/data';
import type { FieldDiff } from '../../../core/differences';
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

/** Each object starts as a group of its own. An Application that has an entry is not listed again below its parent. */
function toEntries(changes: readonly Change[], dataChanges: readonly DataChange[]): ChangeEntry[] {
  const withData = new Set(dataChanges.map(({ target, namespace }) => `${namespace} ${target}`));
  const keyOf = (object: ObjectChange): string => `${fateKey(object)} ${object.namespace} ${object.target}`;
  const withEntry = new Set(changes.map(keyOf));
  return changes.map((change) => {
    const toGroup = (object: ObjectChange): ChangeGroup => {
      const { action, fate, fields, target, namespace, restarts } = object;
      const holdsData =
        object.holdsData ?? (withData.has(`${namespace} ${target}`) || kindOf(object) === 'StorageClass');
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
  const singles = entries.flatMap((entry) => [entry, ...entry.groups].map((single) => ({ single, entry })));
  const uses = singles.flatMap(({ single, entry }, index) =>
    // The lines of a script or a list are one change, which is folded only as a whole.
    [...groupBy(single.fields, ({ path }) => path).values()].map((fields) => {
      const key = JSON.stringify([fateKey(single), fields]);
      return { key, single, entry, index, fields };
    }),
  );
  // What only two Applications share is said below each of them.
  const repeats = [...groupBy(uses, ({ key }) => key).values()]
    .flatMap((same) => {
      const perEntry = [...groupBy(same, ({ entry }) => entry).values()];
      return perEntry.length >= MIN_REPEATS ? [same] : perEntry;
    })
    .filter(({ length }) => length >= MIN_REPEATS);
  const folded = new Set(repeats.flat().flatMap(({ fields }) => fields));
  const shared = [...groupBy(repeats, (repeat) => repeat.map(({ index }) => index).join()).values()].map(
    (alike) => {
      const [[first, ...others]] = alike;
      const { action, fate, members } = joined([first.single, ...others.map(({ single }) => single)]);
      const isLocal = alike[0].every(({ single, entry }) => entry === first.entry && single !== entry);
      const group = { action, fate, members, fields: alike.flatMap(([{ fields }]) => fields) };
      return { group, home: isLocal ? first.entry : undefined };
    },
  );
  const byHome = groupBy(shared, ({ home }) => home);
  const sharedIn = (home?: ChangeEntry): ChangeGroup[] => byHome.get(home)?.map(({ group }) => group) ?? [];
  const ownFields = ({ fields }: ChangeGroup): FieldDiff[] => fields.filter((field) => !folded.has(field));
  const isTold = (group: ChangeGroup): boolean => group.fields.length > 0 && ownFields(group).length === 0;
  return [
    ...entries.flatMap((entry) => {
      const own = entry.groups
        .filter((group) => !isTold(group))
        .map((group) => ({ ...group, fields: ownFields(group) }));
      const groups = [...own, ...sharedIn(entry)];
      const isEmpty =
        isTold(entry) || (isPlain(entry) && entry.fields.length === 0 && !entry.members[0].restarts);
      return isEmpty && groups.length === 0 && !entry.manualSync
        ? []
        : { ...entry, fields: ownFields(entry), groups };
    }),
    ...sharedIn().map((group) => ({ ...group, groups: [] })),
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

const isApplication = ({ members }: ChangeGroup): boolean => kindOf(members[0]) === 'Application';

/** Counts the objects of each Application that comes or goes, and all those of a cluster that does. */
function countKinds(entries: readonly [ChangeEntry, ...ChangeEntry[]]): ChangeEntry[] {
  const alike = groupBy(entries, (entry) =>
    entry.action !== 'changed' && isApplication(entry) ? `${fateKey(entry)} ${entry.manualSync}` : entry,
  );
  const summed = [...alike.values()].flatMap((same) =>
    same.length > MAX_APPLICATIONS
      ? [{ ...joined(same), groups: same.flatMap(({ groups }) => groups) }]
      : same,
  );
  const isWhole = entries.some(isApplication) && entries.every(({ action }) => action === entries[0].action);
  return counted(summed, (entry) =>
    isWhole && entry.groups.length === 0 ? `${isApplication(entry)} ${entry.manualSync}` : undefined,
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
  const entries = foldFields(toEntries(changes, dataChanges));
  return [...groupBy(entries, (entry) => clustersOf(entry).join(', ')).values()].map((group) => ({
    clusters: clustersOf(group[0]),
    entries: countKinds(group),
  }));
}
