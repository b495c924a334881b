import { forEachScalar, formatPath, mapsAt, sameData, textAt, textsAt, valueAt } from '../../../core/data';
import type { Data, Path } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { describeOutcome } from '../../../core/fate/outcome';
import type { Resource } from '../../../core/cluster';
import { workloadsOf } from '../../../core/kubernetes/workload';
import type { Workload } from '../../../core/kubernetes/workload';
import type { Finding } from '../../../core/finding';
import { inBoth } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { ownerOn, risk } from './risk';

/* What shows only in a chart's pods and values, for the drivers that have no file of their own above all. */

/** Where the volumes of a pod, or a PersistentVolume, keep data that outlives them, by the volume's name. */
function storesOf(object: KubeObject): Map<unknown, string> {
  const describe = (volume: Data): string => {
    if (volume.nfs) return `${textAt(volume, 'nfs.server')}:${textAt(volume, 'nfs.path')}`;
    return volume.persistentVolumeClaim
      ? `the claim ${textAt(volume, 'persistentVolumeClaim.claimName')}`
      : '';
  };
  return new Map(
    [...mapsAt(object, 'spec.template.spec.volumes'), ...mapsAt([object.spec], [])].map((one) => [
      one.name,
      describe(one),
    ]),
  );
}

export function movedVolumes({ objects }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap(({ before, after }) => {
    if (after.renderedBy?.driver?.chart?.backend) return [];
    const fresh = storesOf(after.object);
    const left = [...storesOf(before.object)].filter(
      ([, store]) => store !== '' && ![...fresh.values()].includes(store),
    );
    if (left.length === 0) return [];
    const states = [
      left.map(([, store]) => store),
      left.map(([name]) => fresh.get(name) || 'nothing that lasts'),
    ] as const;
    return risk('backend-changed', after, states, {
      message: `Instead of ${states[0].join(', ')} it uses ${states[1].join(', ')}. The data there is orphaned.`,
      hint: 'Copy the data first, or keep the old volume.',
    });
  });
}

const BACKEND_KEY =
  /(server|portal|share|export|pool|dataset(parent)?name|(base|data)path|paths|filesystemid|clusterid|monitors|sharehost)(\[\d+\])?$/i;
const OTHER_BUSINESS = /ingress|image|probe|metrics|monitor\b|log|proxy/i;

/** Only the names of its values can hint at where an unknown driver keeps data, so this is never more than a warning. */
export function movedBackendValues({ releases, objects }: ClusterPairs): Finding[] {
  return inBoth(releases).flatMap(({ before, after }) => {
    const ownsStorage = (one?: Resource): boolean =>
      /^(StorageClass|CSIDriver)$/.test(one?.object.kind ?? '') &&
      (one?.renderedBy === after || one?.component === after.application.component);
    if (after.driver || !objects.some((pair) => ownsStorage(pair.after))) return [];
    const moved: Path[] = [];
    forEachScalar(before.values, (scalar, path) => {
      const name = formatPath(path);
      if (
        typeof scalar === 'string' &&
        BACKEND_KEY.test(name) &&
        !OTHER_BUSINESS.test(name) &&
        !sameData(scalar, valueAt(after.values, path))
      )
        moved.push([...path]);
    });
    if (moved[0] === undefined) return [];
    const states = [before, after].map(({ values }) => moved.map((path) => valueAt(values, path)));
    return risk('backend-changed', after, [states[0], states[1]], {
      at: ['values', ...moved[0]],
      severity: 'warning',
      message: `By its name, ${moved.map(formatPath).join(', ')} says where the data is. If so, existing volumes stay behind.`,
      hint: 'Add a second component for a new backend, and move the claims one by one.',
    });
  });
}

export function scaledAwayClaims({ objects, claimsFateOf }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap(({ before, after }) => {
    const [old = 1, fresh = 1] = [before, after].map(({ object }) =>
      Number(valueAt(object, 'spec.replicas') ?? 1),
    );
    const outcome = claimsFateOf({ before, after });
    if (fresh >= old || outcome?.fate !== 'deleted') return [];
    const message = `${after.target} scales from ${old} to ${fresh} replicas. The claim of each that goes ${describeOutcome(outcome)}.`;
    return risk('object-removed', after, [old, fresh], {
      message,
      hint: 'Set whenScaled to Retain first, or move the data.',
    });
  });
}

/** The half of a CSI driver that a pod is, told by its sidecar. Pods for another system are another half. */
function partOf({ containers, pod }: Workload): string | undefined {
  const system = textAt(pod, ['nodeSelector', 'kubernetes.io/os']) ?? 'linux';
  if (
    containers.some((one) =>
      textsAt(one, 'args').some((arg) => arg.startsWith('--kubelet-registration-path')),
    )
  )
    return `${system} node plugin`;
  return containers.some((one) => textAt(one, 'image')?.includes('provisioner')) ? 'provisioner' : undefined;
}

export function removedDriverParts(pairs: ClusterPairs): Finding[] {
  const running = (side: 'before' | 'after'): Workload[] =>
    workloadsOf(pairs.objects.flatMap((pair) => pair[side] ?? [])).filter(({ replicas }) => replicas > 0);
  const remaining = running('after');
  return running('before').flatMap((workload) => {
    const { resource } = workload;
    const [part, owner] = [partOf(workload), ownerOn(resource, pairs, 'after')];
    if (
      !part ||
      !owner ||
      remaining.some(
        (one) => one.resource.renderedBy?.target === resource.renderedBy?.target && partOf(one) === part,
      )
    )
      return [];
    const outcome = pairs.fateOf(pairs.objects.find(({ before }) => before === resource) ?? {});
    if (outcome?.fate === 'orphaned') return [];
    const effect =
      part === 'provisioner' ? 'no volume can be made or deleted' : 'no volume can be mounted there';
    return risk(
      'driver-removed',
      { ...resource, locate: () => owner.locate(['values']) },
      [part, undefined],
      {
        message: `The pods of the driver's ${part} will be deleted, so ${effect}.`,
        hint: 'Keep them while the driver has volumes.',
      },
    );
  });
}
