/* The changes to objects as plain lines, for the terminal and for a block of code in Markdown. */
import { compareText, groupBy, unique } from '../../core/data';
import { fieldLine } from '../../core/differences';
import { count, listed } from '../../core/text';
import { kindOf, type ChangeEntry, type ChangeGroup, type Member } from './digest/changes';
import { oneLine, wrapped } from './style';

const SIGNS = { added: '+', removed: '-', changed: '~' } as const;
const MAX_FIELDS = 40;
const MAX_NAMED = 5;
const WIDTH = 110;
const MANUAL_SYNC = 'has no automated sync, and is judged as if someone synced it with pruning.';

function countOfKind(number: number, kind: string): string {
  const plural = /(ss|x|ch|us)$/.test(kind)
    ? `${kind}es`
    : `${kind.replace(/(?<![aeiou])y$/, 'ie').replace(/s$/, '')}s`;
  return count(number, kind, plural);
}

/** The most frequent kind comes first. */
function countsByKind(members: readonly Member[]): string[] {
  return [...groupBy(members, kindOf)]
    .sort(([kind, { length }], [otherKind, others]) => others.length - length || compareText(kind, otherKind))
    .map(([kind, { length }]) => countOfKind(length, kind));
}

/** Names a member of a group with as much as it takes to tell it from the others. */
function namerFor(members: readonly Member[]): (member: Member) => string {
  const distinct = (part: (member: Member) => string): number => new Set(members.map(part)).size;
  const hasOneKind = distinct(kindOf) === 1;
  const hasNamesakes = distinct(({ target }) => target) < members.length;
  const hasPlaces = distinct(({ clusters }) => clusters.join()) > 1;
  return ({ target, namespace, clusters }) => {
    const place = [hasNamesakes && namespace, hasPlaces && listed(clusters, 3)].filter(Boolean).join(' in ');
    return (hasOneKind ? target.slice(target.indexOf('/') + 1) : target) + (place && ` (${place})`);
  };
}

/** The lines that name or count the members of a group. `parent` is the entry that it is shown under. */
function memberLines({ action, fate, members }: ChangeGroup, notes: string, parent?: string): string[] {
  const [counts, nameOf] = [countsByKind(members), namerFor(members)];
  const names = (named: readonly Member[], most: number): string => listed(named.map(nameOf), most);
  const isChanged = action === 'changed';
  const owners = members.flatMap((member) =>
    isChanged && ![member.target, parent].includes(member.parent) ? member.parent : [],
  );
  const whose = owners.length > 0 ? ` of ${listed(unique(owners, String), 3)}` : '';
  const title = (counts.length > 1 ? count(members.length, 'object') : counts.join()) + whose + notes;
  const namesAll = isChanged
    ? members.length <= MAX_NAMED || fate !== 'updated'
    : members.every((member) => kindOf(member) === 'Application');
  if (namesAll) return [`${title}: ${names(members, Infinity)}`];
  if (!isChanged) return [counts.length > 1 ? `${title}: ${counts.join(', ')}` : title];
  const withData = members.filter(({ holdsData }) => holdsData);
  return [
    `${title}: ${counts.length > 1 ? counts.join(', ') : names(members, 3)}`,
    ...(withData.length > 0 ? [`with data: ${names(withData, Infinity)}`] : []),
  ];
}

function groupLines(group: ChangeGroup, marks: readonly string[], parent?: string): string[] {
  const { action, fate, fields, members } = group;
  const restarting = members.filter(({ restarts }) => restarts);
  const allRestart = restarting.length === members.length;
  // The sign already says that an object is created or updated.
  const remarks = [
    ...((fate === 'created' && action === 'added') || fate === 'updated' ? [] : [fate]),
    ...(allRestart ? [members.length > 1 ? 'all restart' : 'restarts'] : []),
    ...marks,
  ];
  const notes = remarks.length > 0 ? ` (${remarks.join(', ')})` : '';
  const someRestart = restarting.length > 0 && !allRestart;
  const [title, ...names] =
    members.length === 1
      ? [members[0].target + notes]
      : [
          ...memberLines(group, notes, parent),
          ...(someRestart ? [`restarts: ${listed(restarting.map(namerFor(members)), MAX_NAMED)}`] : []),
        ].flatMap((line) => wrapped(line, WIDTH, ', '));
  const more =
    fields.length > MAX_FIELDS ? [`… and ${fields.length - MAX_FIELDS} more, which --format json lists`] : [];
  return [
    `${SIGNS[action]} ${title}`,
    ...[...names, ...fields.slice(0, MAX_FIELDS).map(fieldLine), ...more].map((line) => `    ${line}`),
  ];
}

/** Each entry, and then what it syncs. */
export function changeLines(entries: readonly ChangeEntry[]): string[] {
  const manual = entries.filter(({ manualSync }) => manualSync).flatMap(({ members }) => members);
  const isMarked = manual.length > 1;
  const lines = entries.flatMap((entry) => {
    const { manualSync, groups, members } = entry;
    return [
      ...groupLines(entry, manualSync && isMarked ? ['manual sync'] : []),
      ...(manualSync && !isMarked ? [`    This Application ${MANUAL_SYNC}`] : []),
      ...groups.flatMap((group) => groupLines(group, [], members[0].target)).map((line) => `  ${line}`),
    ];
  });
  return [...(isMarked ? [`What is marked "manual sync" ${MANUAL_SYNC}`] : []), ...lines].map(oneLine);
}
