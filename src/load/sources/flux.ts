import { mapsAt, textAt, textsAt } from '../../../core/data';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { Checkout } from '../manifests/checkout';
import { isBelow, pathIn } from '../manifests/source-files';

const FLUX = ['helm.toolkit.fluxcd.io/HelmRelease', 'kustomize.toolkit.fluxcd.io/Kustomization'];

/** Flux installs the chart or folder that such an object refers to, so no Application shows it. */
export function uncheckedFluxObject(subject: Resource, checkout: Checkout): UncheckedInput[] {
  const { object, kind } = subject;
  if (!FLUX.includes(`${groupKindOf(object).group}/${kind}`)) return [];
  // The source map points into a cluster file, of which other parts may change freely.
  const file = subject.isListedAlone ? undefined : subject.locate([]).file;
  const ownFile = file === undefined ? [] : [checkout.pathOf(file)];
  const chart = textAt(object, 'spec.chart.spec.chart') ?? '';
  const valuesFiles = textsAt(object, 'spec.chart.spec.valuesFiles');
  const folders = [
    ...ownFile,
    ...(kind === 'Kustomization' ? [pathIn(textAt(object, 'spec.path') ?? '')] : []),
    ...(chart.includes('/') ? [chart, ...valuesFiles].map((path) => pathIn(path)) : []),
    // The ConfigMap with its values is usually generated from a file in the same folder.
    ...(mapsAt(object, 'spec.valuesFrom').length > 0 ? ownFile.map((path) => pathIn(path, '..')) : []),
  ];
  const reason = `A ${kind} belongs to Flux, and Stowage follows only Argo CD.`;
  return [{ subject, reason, reads: (path) => folders.some((folder) => isBelow(folder, path)) }];
}
