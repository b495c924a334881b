import { COMPARE_OPTIONS, isGuarded, KEEP, splitOptions, SYNC_OPTIONS } from '../../core/argocd/names';
import { annotationOf } from '../../core/kubernetes/object';
import type { Resource } from '../../core/model/resource';
import { reference, type KubeApi } from '../load/live/api';
import type { Due } from './move';
import { override, type Override } from './overrides';

/** Without IgnoreExtraneous, an object that is kept after it has left Git keeps its Application OutOfSync. */
const GUARDS = { [SYNC_OPTIONS]: KEEP, [COMPARE_OPTIONS]: ['IgnoreExtraneous'] };

const nameOf = (option: string): string | undefined => option.split('=')[0];

/** The guards that an object lacks in Git. They replace a weaker option, such as Prune=confirm. */
export function missingGuards(resource: Resource): Override[] {
  return Object.entries(GUARDS).flatMap(([key, guards]) => {
    const options = splitOptions(annotationOf(resource.object, key)).filter(Boolean);
    if (guards.every((guard) => options.includes(guard))) return [];
    const others = options.filter((option) => !guards.map(nameOf).includes(nameOf(option)));
    return override(resource, ['metadata', 'annotations', key], [...others, ...guards].join(','));
  });
}

/** Argo CD reads the guards from the live object, so those that Git had from the start must be seen there too. */
export async function awaitGuards(resources: readonly Resource[], api: KubeApi): Promise<Due | undefined> {
  for (const { object, name, namespace, target } of resources) {
    const live = await api.get(reference(object, name, namespace));
    if (live && !isGuarded(live))
      return { needs: 'merge', because: `In the cluster, ${target} does not have ${KEEP.join(',')} yet.` };
  }
  return undefined;
}
