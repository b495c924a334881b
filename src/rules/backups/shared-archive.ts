import { groupBy, unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { BACKUP_TOOLS } from '../../../systems';
import type { Archive } from '../../../systems/common/backup';

/** An address inside the cluster leads to a different Service in each cluster. */
const IN_CLUSTER = /\.svc\b|http:\/\/[\w-]+(\.[\w-]+)?(?![\w.-])/;

const writerKey = ({ writer, address }: Archive): string =>
  `${writer.cluster} ${identityOf(writer)} ${address}`;

const archivesIn = (cluster: Cluster): Archive[] =>
  unique(
    BACKUP_TOOLS.flatMap((tool) => tool.archives?.(cluster) ?? []),
    writerKey,
  );

function describeWriter({ writer: { target, namespace, cluster } }: Archive, home: string): string {
  const place = namespace ? `${target} in ${namespace}` : target;
  return cluster === home
    ? place
    : `${place} of ${cluster ? `the cluster ${cluster}` : "Argo CD's own cluster"}`;
}

function sharedAmong(archives: readonly Archive[], isBlamed: (archive: Archive) => boolean): Risk[] {
  return [...groupBy(archives, ({ address }) => address).values()].flatMap((writers) => {
    const blamed = writers.findLast(isBlamed);
    if (!blamed || writers.length < 2) return [];
    const { writer, address, effect, safeWay } = blamed;
    const home = writer.cluster;
    const others = writers.filter((other) => other !== blamed).map((other) => describeWriter(other, home));
    const message = `${describeWriter(blamed, home)} writes to ${address}, as does ${listed(others, 3)}. ${effect}`;
    return { subject: writer, states: [address], message, hint: safeWay };
  });
}

export const sharedArchive = defineRule('shared-archive', 'check', {
  severity: 'warning',
  why: 'Two writers use one archive that is meant for one, as when a database is copied with its name and its object store. `diff` also compares the clusters that one Argo CD syncs to.',
  fix: 'Give each writer a path or a name of its own in the store.',
  isChangeEnough: true,
  cluster: (cluster) => sharedAmong(archivesIn(cluster), () => true),
  change({ before, after, destinations }) {
    const own = archivesIn(after);
    if (own.length === 0) return [];
    const known = new Set(archivesIn(before).map(writerKey));
    const elsewhere = destinations
      .filter((other) => other.after.facts.name !== after.facts.name)
      .flatMap((other) => archivesIn(other.after))
      // A stand-in may be the same cluster as another.
      .filter(({ address, writer }) => !IN_CLUSTER.test(address) && !writer.owner?.standIn);
    return sharedAmong(
      [...elsewhere, ...own],
      (archive) => own.includes(archive) && !known.has(writerKey(archive)),
    );
  },
});
