import { identityOf } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Dataset } from '../../../core/model/dataset';
import { once } from '../../../core/read';
import type { EarlierClaim } from '../../../systems/common/backup';
import {
  backupsOf,
  protectionsOf,
  protectionsOfExisting,
  type DeclaredBackup,
  type Protection,
} from '../data/protections';
import { isClassVolumes } from './class-volumes';
import { deletedCredentials } from './credentials';
import { uninstallationsIn } from './installation';
import { sidesOf, stayingData, type StayingData } from './staying-data';

const RANKS: Readonly<Record<Protection['takes'], number>> = { nothing: 0, snapshot: 1, copy: 2 };

/** Data that stays, and is backed up less fully than before. */
export interface Loss extends StayingData {
  /** The indexes of the claims that lose it, after the change. */
  readonly claims: readonly number[];
  /** The best protections that those claims had at the base. */
  readonly lost: readonly [Protection, ...Protection[]];
  /** The backups that still select the data. */
  readonly remaining: readonly Protection[];
  /** True if the volumes that exist keep their backup, and only those that are provisioned from now on have none. */
  readonly sparesExisting?: boolean;
}

/** The best protections of one claim. Empty if no backup saves anything of it. */
function bestOf(protections: readonly Protection[], claim: number): Protection[] {
  const taking = protections.filter(({ claims, takes }) => takes !== 'nothing' && claims.includes(claim));
  const copies = taking.filter(({ takes }) => takes === 'copy');
  return copies.length > 0 ? copies : taking;
}

const rankOf = ([first]: readonly Protection[]): number => RANKS[first?.takes ?? 'nothing'];

/** Whether a state of the cluster backs up the data as fully as the base did. */
export function isStillBackedUp({ claims, lost }: Loss, dataset: Dataset, cluster: Cluster): boolean {
  return claims.every((claim) => rankOf(bestOf(protectionsOf(dataset, cluster), claim)) >= rankOf(lost));
}

/** The indexes of each claim that both sides have. A replica that comes or goes loses nothing. */
function pairClaims({ before, after }: StayingData): [number, number][] {
  if (after.claims.length === 0) return [[0, 0]];
  const oldNames = before.claims.map(({ object }) => object.metadata.name);
  return after.claims
    .map(({ object }, index): [number, number] => [
      before.key === after.key ? oldNames.indexOf(object.metadata.name) : index,
      index,
    ])
    .filter(([old]) => old !== -1);
}

/** Whether a protection assumes an object that the base had in Git, and that the change deletes. */
function assumesDeleted(
  { backup, reliesOn, assumes }: Protection,
  olds: readonly Protection[],
  comparison: Comparison,
): boolean {
  if (reliesOn || !assumes) return false;
  return olds.some(
    (old) =>
      old.reliesOn &&
      identityOf(old.backup.subject) === identityOf(backup.subject) &&
      comparison.fateOf(comparison.pairOf(old.reliesOn))?.fate === 'deleted',
  );
}

function earlierClaims(data: StayingData, cluster: Cluster): Map<number, EarlierClaim> {
  const isSame = data.before.key === data.after.key && !isClassVolumes(data.after);
  return new Map(
    (isSame ? pairClaims(data) : []).flatMap(([old, index]) => {
      const claim = data.before.claims[old];
      return claim ? [[index, { claim, cluster }] as const] : [];
    }),
  );
}

export const lossesIn = once((comparison: Comparison): Loss[] => {
  const sides = sidesOf(comparison);
  if (backupsOf(sides.before).length === 0) return [];
  const keepsRunning = (backup: DeclaredBackup): boolean =>
    !uninstallationsIn(comparison)(backup) &&
    !deletedCredentials(backup, comparison) &&
    comparison.fateOf(comparison.pairOf(backup.subject))?.fate !== 'deleted';
  const lossOf = (data: StayingData, remaining: readonly Protection[]): Loss | undefined => {
    const olds = protectionsOf(data.before, sides.before);
    const news = remaining.filter(
      (protection) => keepsRunning(protection.backup) && !assumesDeleted(protection, olds, comparison),
    );
    const losing = pairClaims(data)
      .map(([old, claim]) => ({ claim, had: bestOf(olds, old) }))
      .filter(({ claim, had }) => rankOf(had) > rankOf(bestOf(news, claim)))
      .sort((a, b) => rankOf(b.had) - rankOf(a.had));
    const [first, ...others] = losing[0]?.had ?? [];
    return (
      first && { ...data, claims: losing.map(({ claim }) => claim), lost: [first, ...others], remaining }
    );
  };
  return stayingData(comparison).flatMap((data) => {
    if (protectionsOf(data.before, sides.before).length === 0) return [];
    const ofExisting = lossOf(
      data,
      protectionsOfExisting(data.after, sides.after, earlierClaims(data, sides.before)),
    );
    if (ofExisting) return ofExisting;
    const ofNew = lossOf(data, protectionsOf(data.after, sides.after));
    return ofNew ? { ...ofNew, sparesExisting: true } : [];
  });
});
