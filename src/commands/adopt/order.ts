import { SYNC_WAVE } from '../../../core/argocd/names';
import { groupBy } from '../../../core/data';
import type { WrittenResource } from '../../load/manifests/documents';
import { userMetadata } from './metadata';
import { isGenerated } from './own-objects';
import { effectivePolicy } from './sync';

export interface Order {
  readonly dependsOn: readonly string[];
  /** Whether the wave stays an annotation: one that overrode Stowage's own has to do so again. */
  readonly keepsWave: boolean;
}

const waveOf = ({ object }: WrittenResource): number =>
  Number(userMetadata(object, 'annotations')[SYNC_WAVE]) || 0;

/** Turns sync waves into `dependsOn`: each component waits for those of the wave before. Both maps are by component. */
export function orderOf(applications: ReadonlyMap<string, WrittenResource>): Map<string, Order> {
  const waves = [...groupBy(applications, ([, application]) => String(waveOf(application)))]
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([, members]) => members);
  const order = new Map<string, Order>();
  let [before, depth] = [[] as string[], 0];
  for (const members of waves) {
    const isOverridden = (application: WrittenResource): boolean =>
      isGenerated(application) && waveOf(application) !== depth;
    for (const [name, application] of members) {
      const keepsWave = isOverridden(application);
      order.set(name, { dependsOn: keepsWave ? [] : before, keepsWave });
    }
    // Nothing can wait for a component that is synced by hand.
    const awaited = members.filter(([, one]) => !isOverridden(one) && effectivePolicy(one.object).automated);
    if (awaited.length > 0) [before, depth] = [awaited.map(([name]) => name), depth + 1];
  }
  return order;
}
