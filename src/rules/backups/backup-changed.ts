import { groupBy, unique } from '../../../core/data';
import { differences } from '../../../core/differences';
import { identityOf } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Dataset } from '../../../core/model/dataset';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { backupsOf, protectionsOf, type DeclaredBackup, type Protection } from '../data/protections';
import { describeData } from './class-volumes';
import { sidesOf, stayingData } from './staying-data';

interface Difference {
  readonly backup: DeclaredBackup;
  readonly aspect: keyof typeof WORDING;
  readonly from: string;
  readonly to: string;
}

const WORDING = {
  retention: {
    effect: (from: string, to: string) =>
      `are kept for less time: ${to} instead of ${from}. Older ones may be deleted.`,
    hint: 'Keep the retention, or first copy the backups that you still need.',
  },
  destination: {
    effect: (from: string, to: string) => `go to ${to} instead of ${from}. The earlier ones stay behind.`,
    hint: 'Keep the old destination and its credentials until the new one has a backup that restores.',
  },
  caveat: {
    effect: (_: string, to: string) => `may be of no use: ${to}.`,
    hint: 'Correct that, or try a restore from the next backup.',
  },
};

/** The protections that save the most, with the longest retention first. One without a known limit counts as the longest. */
function backupsTaking(dataset: Dataset, cluster: Cluster): DeclaredBackup[] {
  const protections = protectionsOf(dataset, cluster);
  const best = protections.some(({ takes }) => takes === 'copy') ? 'copy' : 'snapshot';
  const hoursOf = ({ retention }: DeclaredBackup): number => retention?.hours ?? Number.MAX_SAFE_INTEGER;
  return protections
    .flatMap(({ takes, backup, destination = backup.destination }) =>
      takes === best ? { ...backup, destination } : [],
    )
    .sort((a, b) => hoursOf(b) - hoursOf(a));
}

function shorterRetention([old]: DeclaredBackup[], [backup]: DeclaredBackup[]): Difference | [] {
  if (!old || backup?.retention?.hours === undefined) return [];
  const isSame = identityOf(old.subject) === identityOf(backup.subject);
  const isShorter = old.retention ? backup.retention.hours < (old.retention.hours ?? 0) : isSame;
  const from = old.retention?.text ?? 'no limit in Git';
  return isShorter ? { backup, aspect: 'retention', from, to: backup.retention.text } : [];
}

function otherDestination(olds: DeclaredBackup[], news: DeclaredBackup[]): Difference | [] {
  const destinations = olds.map(({ destination }) => destination);
  const from = destinations.find((old) => old && !news.some(({ destination }) => destination === old));
  const backup = news.find(({ destination }) => !destinations.includes(destination));
  return from && backup?.destination ? { backup, aspect: 'destination', from, to: backup.destination } : [];
}

/** Reports data that had a backup without a caveat, and now has only backups with one. */
function newCaveat(olds: readonly Protection[], news: readonly Protection[]): Difference | [] {
  const isSound = ({ takes, caveat }: Protection): boolean => takes === 'copy' && caveat === undefined;
  const withCaveat = news.find(({ caveat }) => caveat !== undefined);
  return withCaveat?.caveat && olds.some(isSound) && !news.some(isSound)
    ? { backup: withCaveat.backup, aspect: 'caveat', from: '', to: withCaveat.caveat }
    : [];
}

function changedBackups(comparison: Comparison): Risk[] {
  const sides = sidesOf(comparison);
  if (backupsOf(sides.before).length === 0) return [];
  const changes = stayingData(comparison).flatMap(({ before, after }) => {
    const [olds, news] = [backupsTaking(before, sides.before), backupsTaking(after, sides.after)];
    const caveat = newCaveat(protectionsOf(before, sides.before), protectionsOf(after, sides.after));
    return [shorterRetention(olds, news), otherDestination(olds, news), caveat]
      .flat()
      .map((difference) => ({ ...difference, data: describeData(after) }));
  });
  // A change to a shared setting reaches many schedules, and is one finding.
  const groups = groupBy(changes, ({ backup, aspect, from, to }) =>
    [backup.tool.name, aspect, from, to].join('\n'),
  );
  return [...groups.values()].map((group) => {
    const [{ backup, aspect, from, to }] = group;
    const { before, after } = comparison.pairOf(backup.subject);
    const schedules = listed(unique(group.map((change) => change.backup.subject.target)), 3);
    const data = listed(
      group.map((change) => change.data),
      5,
    );
    return {
      subject: backup.subject,
      at: before && differences(before.object.spec, after?.object.spec, ['spec'])[0]?.path,
      states: aspect === 'caveat' ? [aspect] : [aspect, from, to],
      message: `The backups that ${schedules} makes of ${data} ${WORDING[aspect].effect(from, to)}`,
      hint: WORDING[aspect].hint,
      supersededBy: ['backup-lost'],
    };
  });
}

export const backupChanged = defineRule('backup-changed', 'diff', {
  severity: 'warning',
  why: 'Data keeps a backup, but its backups are kept for less time, go to another destination, or lack a setting that a restore may need. The longest retention among its backups counts.',
  fix: 'Keep the earlier backups, and the means to read them, for as long as you may need them.',
  change: changedBackups,
});
