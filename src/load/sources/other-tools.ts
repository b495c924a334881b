import { textAt, textsAt, mapsAt } from '../../../core/data';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { Checkout } from '../manifests/checkout';
import { isBelow, pathIn } from '../manifests/source-files';

const FLUX = ['helm.toolkit.fluxcd.io/HelmRelease', 'kustomize.toolkit.fluxcd.io/Kustomization'];

/** What Flux installs is in no Application. */
export function unreadOfFlux(subject: Resource, checkout: Checkout): UncheckedInput[] {
  const { object, kind } = subject;
  if (!FLUX.includes(`${groupKindOf(object).group}/${kind}`)) return [];
  const { file } = subject.locate([]);
  const own = file === undefined ? [] : [checkout.pathOf(file)];
  const chart = textAt(object, 'spec.chart.spec.chart') ?? '';
  const folders = [
    ...own,
    ...(kind === 'Kustomization' ? [pathIn(textAt(object, 'spec.path') ?? '')] : []),
    ...(chart.includes('/')
      ? [pathIn(chart), ...textsAt(object, 'spec.chart.spec.valuesFiles').map((one) => pathIn(one))]
      : []),
    // Its values are most often made from a file beside it.
    ...(mapsAt(object, 'spec.valuesFrom').length > 0 ? own.map((path) => pathIn(path, '..')) : []),
  ];
  const reason = `A ${kind} is Flux's, and Stowage follows only Argo CD.`;
  return [{ subject, reason, reads: (path) => folders.some((folder) => isBelow(folder, path)) }];
}
