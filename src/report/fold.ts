/* Findings and unchecked entries that several clusters share are shown, and counted, once. */
import { canonical, compareText, groupBy, unique } from '../../core/data';
import { isFinding, type Finding, type Location, type Unchecked } from '../../core/finding';
import { listed } from '../../core/text';
import type { Report } from '../commands/report';

type Entry = Finding | Unchecked;

export interface Folded<T extends Entry = Finding> {
  /** The one that is shown. */
  readonly entry: T;
  /** One for each cluster, with `entry` first. */
  readonly members: readonly T[];
  /** The findings on other objects that are shown, and counted, as part of this one. */
  readonly alike?: readonly Folded<T>[];
}

export function inReadingOrder<T extends Location>(entries: readonly T[]): T[] {
  return entries.toSorted((a, b) => compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0));
}

/** What an entry says. The reason of a waived finding is part of that. */
function textsOf(entry: Entry): string[] {
  const said = isFinding(entry) ? [entry.message, entry.hint] : [];
  return [entry.target, ...said, 'reason' in entry ? entry.reason : ''];
}

const keyOf = (entry: Entry, texts = textsOf(entry)): string =>
  canonical([isFinding(entry) && [entry.rule, entry.severity], entry.cluster === '', texts]);

const placeKeyOf = ({ file, line }: Location): string => `${file}:${line}`;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The texts without the cluster's name prefix, and with a mark for its name. A target never has the prefix. */
function withoutCluster(entry: Entry, namePrefix = `${entry.cluster}-`): string[] {
  if (entry.cluster === '') return textsOf(entry);
  const prefix = new RegExp(`(?<![\\w.-])${literal(namePrefix)}`, 'g');
  const name = new RegExp(`(?<![a-zA-Z\\d])${literal(entry.cluster)}(?![a-zA-Z\\d])`, 'g');
  return textsOf(entry).map((text, index) =>
    (index > 0 ? text.replace(prefix, '') : text).replace(name, '\0'),
  );
}

/** Splits entries that say the same into groups with each cluster once. Those of one line stay together. */
function oncePerCluster<T extends Entry>(entries: readonly T[]): T[][] {
  const groups: T[][] = [];
  const nextGroup = new Map<string, number>();
  for (const atOnePlace of groupBy(entries, placeKeyOf).values()) {
    const first = atOnePlace.reduce((most, { cluster }) => Math.max(most, nextGroup.get(cluster) ?? 0), 0);
    for (const entry of atOnePlace) {
      const index = Math.max(first, nextGroup.get(entry.cluster) ?? 0);
      (groups[index] ??= []).push(entry);
      nextGroup.set(entry.cluster, index + 1);
    }
  }
  return groups;
}

/** The entries in their order. Those that differ only by their cluster, its name in their text and their line become one. */
export function foldClusters<T extends Entry>(
  entries: readonly T[],
  { namePrefixes }: Pick<Report, 'namePrefixes'>,
): Folded<T>[] {
  const distinct = unique(entries, (entry) => `${entry.cluster} ${placeKeyOf(entry)} ${keyOf(entry)}`);
  // A text that two clusters share word for word is not about either name, even if it holds one.
  const alike = groupBy([...groupBy(distinct, (entry) => keyOf(entry)).values()], (same) => {
    const [entry] = same;
    const isShared = same.some(({ cluster }) => cluster !== entry.cluster);
    return keyOf(entry, isShared ? undefined : withoutCluster(entry, namePrefixes?.get(entry.cluster)));
  });
  const groupOf = new Map(
    [...alike.values()]
      .flatMap((sets) => oncePerCluster(sets.flat()))
      .flatMap((group) => group.map((entry) => [entry, group] as const)),
  );
  return distinct.flatMap((entry) => {
    const members = groupOf.get(entry) ?? [];
    return members[0] === entry ? { entry, members } : [];
  });
}

export function clusterNames(members: readonly Entry[], most?: number): string {
  const names = members.map(({ cluster }) => cluster).filter(Boolean);
  return listed(names.sort(compareText), most);
}

/** Each line of the input that the members point at, with the clusters that its file's name does not show. */
export function placesOf({ members }: Folded<Entry>): string {
  const places = [...groupBy(members, placeKeyOf).values()].map((group) => {
    const [{ file, line, cluster }] = group;
    if (file === undefined) return clusterNames(group);
    const isOwn = cluster === '' || file.includes(`/${cluster}.`) || file.includes(`/${cluster}/`);
    const clusters = isOwn && group.length === 1 ? '' : ` (${clusterNames(group)})`;
    return `${file}${line === undefined ? '' : `:${line}`}${clusters}`;
  });
  return listed(places);
}

/** Fewer warnings than this are shown one by one. */
const MIN_ALIKE = 3;

/** Joins the warnings of one rule that one line of the input gets for several objects, as for the roles of a chart. Each error needs its own waiver, and stays alone. */
export function foldAlike(findings: readonly Folded[]): Folded[] {
  const groups = groupBy(findings, (folded) => {
    const { rule, severity, hint, file } = folded.entry;
    const places = folded.members.map((member) => [member.cluster, placeKeyOf(member)]);
    return severity === 'warning' && file !== undefined ? canonical([rule, hint, places]) : folded;
  });
  return [...groups.values()].flatMap(([first, ...alike]) =>
    unique([first, ...alike], ({ entry }) => entry.target).length >= MIN_ALIKE
      ? { ...first, alike }
      : [first, ...alike],
  );
}

/** The target of a finding, with those of the findings that are joined to it. */
export function targetsOf({ entry, alike = [] }: Folded, most = 1): string {
  return listed(unique([entry.target, ...alike.map((folded) => folded.entry.target)], String), most);
}

/** The message, and whose it is if it holds the name of a cluster. */
function messageOf({ entry, members }: Folded): string {
  const differs = members.some((member) => keyOf(member) !== keyOf(entry));
  const note = ` (This is for ${entry.cluster}. The other clusters differ only by their name.)`;
  return entry.message + (differs ? note : '');
}

/** The messages, and last the hint. Messages that differ only by the target with which they start are said once. */
export function findingLines(folded: Folded): string[] {
  const { entry, alike } = folded;
  if (!alike) return [messageOf(folded), entry.hint];
  const sentences = [folded, ...alike].map((part) => {
    const [{ target }, message] = [part.entry, messageOf(part)];
    return { target, rest: message.startsWith(`${target} `) ? message.slice(target.length) : `: ${message}` };
  });
  const lines = [...groupBy(sentences, ({ rest }) => rest)].map(([rest, same]) => {
    const targets = same.map(({ target }) => target).join(', ');
    return `${same.length > 1 && rest.startsWith(' ') ? 'Each of ' : ''}${targets}${rest}`;
  });
  return [...lines, entry.hint];
}
