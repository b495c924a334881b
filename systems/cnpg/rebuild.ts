/* A rebuilt Cluster with the same manifest finds the WAL archive already filled by the old one. */
import { mapsAt, textAt, valueAt } from '../../core/data';
import { annotationOf } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { StartFailure } from '../common/backup';
import { isOfKind } from '../common/backup-objects';
import { builtInStore, pluginStore, type Store } from './stores';

/** The store from which it recovers, read as if the Cluster archived there. */
function recoveryStore(database: Resource, cluster: Cluster): Store | undefined {
  const name = textAt(database.object, 'spec.bootstrap.recovery.source');
  const source = mapsAt(database.object, 'spec.externalClusters').find((external) => external.name === name);
  if (!name || !source) return undefined;
  const spec = { backup: source, plugins: [source.plugin] };
  const reader = { ...database, name, object: { ...database.object, spec } };
  return builtInStore(reader) ?? pluginStore(reader, cluster);
}

export function startFailureAfterRebuild({ subject }: Dataset, cluster: Cluster): StartFailure | undefined {
  if (!isOfKind(subject, 'postgresql.cnpg.io', 'Cluster')) return undefined;
  const store = builtInStore(subject) ?? pluginStore(subject, cluster);
  if (!store || annotationOf(subject.object, 'cnpg.io/skipEmptyWalArchiveCheck') === 'enabled')
    return undefined;
  if (!valueAt(subject.object, 'spec.bootstrap.recovery'))
    return {
      isCertain: true,
      because: 'it has no bootstrap.recovery, and a new database refuses the archive of the old one',
    };
  return store.address !== undefined && store.address === recoveryStore(subject, cluster)?.address
    ? {
        isCertain: true,
        because: 'it archives to where it recovers from, and refuses an archive that is not empty',
      }
    : { isCertain: false, because: 'once it has archived, it first needs a new serverName' };
}
