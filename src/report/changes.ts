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

/** Says what a group of several objects is, and gives the lines that name or count its members. */
function describeMembers(
  { action, members }: ChangeGroup,
  parent?: string,
): [title: string, ...lines: string[]] {
  const kinds = [...groupBy(members, kindOf)].sort(
    ([a, x], [b, y]) => y.length - x.length || compareText(a, b),
  );
  const counts = kinds.map(([kind, { length }]) => countOfKind(length, kind));
  const differ = (part: (member: Member) => unknown): boolean =>
    members.some((member) => part(member) !== part(members[0]));
  const [hasPlaces, hasNamesakes] = [
    differ(({ clusters }) => clusters.join()),
    unique(members, ({ target }) => target).length < members.length,
  ];
  const nameOf = ({ target, namespace, clusters }: Member): string => {
    const place = [hasNamesakes && namespace, hasPlaces && listed(clusters, 3)].filter(Boolean).join(' in ');
    return (kinds.length > 1 ? target : target.slice(target.indexOf('/') + 1)) + (place && ` (${place})`);
  };
  const list = (label: string, named: readonly Member[], most = Infinity): string[] =>
    named.length > 0 ? wrapped(`${label}: ${listed(named.map(nameOf), most)}`, WIDTH, ', ') : [];
  const parents = unique(
    members
      .filter((member) => member.parent !== member.target && member.parent !== parent)
      .map((member) => member.parent),
    String,
  );
  const owners = action === 'changed' && parents.length > 0 ? ` of ${listed(parents, 3)}` : '';
  const title = (kinds.length > 1 ? count(members.length, 'object') : counts.join()) + owners;
  const byKind = kinds.length > 1 ? wrapped(counts.join(', '), WIDTH, ', ') : [];
  if (action !== 'changed')
    return [
      title,
      ...byKind,
      ...(parent === undefined
        ? list(
            'named',
            members.filter((member) => kindOf(member) === 'Application'),
          )
        : []),
    ];
  const isNamed = members.length <= MAX_NAMED;
  const restarting = members.filter(({ restarts }) => restarts);
  return [
    isNamed || kinds.length === 1
      ? `${title}: ${listed(members.map(nameOf), isNamed ? MAX_NAMED : 3)}`
      : `${title}: ${counts.join(', ')}`,
    ...(isNamed
      ? []
      : list(
          'with data',
          members.filter(({ holdsData }) => holdsData),
        )),
    ...(restarting.length < members.length ? list('restarts', restarting, MAX_NAMED) : []),
  ];
}

function groupLines(group: ChangeGroup, parent?: string): string[] {
  const { action, fate, fields, members } = group;
  const [title, ...names] = members.length > 1 ? describeMembers(group, parent) : [members[0].target];
  const more =
    fields.length > MAX_FIELDS ? [`… and ${fields.length - MAX_FIELDS} more, which --format json lists`] : [];
  // The sign already says that an object is created or updated.
  const notes = [
    ...((fate === 'created' && action === 'added') || fate === 'updated' ? [] : [fate]),
    ...(members.every(({ restarts }) => restarts) ? [members.length > 1 ? 'all restart' : 'restarts'] : []),
  ];
  return [
    `${SIGNS[action]} ${title}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
    ...[...names, ...fields.slice(0, MAX_FIELDS).map(fieldLine), ...more].map((line) => `    ${line}`),
  ];
}

/** An entry, and then what it syncs. */
export function entryLines(entry: ChangeEntry): string[] {
  const { manualSync, groups, members } = entry;
  const lines = [
    ...groupLines(entry),
    ...(manualSync ? [`    ${members.length > 1 ? 'Each' : 'This'} Application ${MANUAL_SYNC}`] : []),
    ...groups.flatMap((group) => groupLines(group, members[0].target)).map((line) => `  ${line}`),
  ];
  return lines.map(oneLine);
}
