import type { Data } from '../../../core/data';

/**
 * From 5.8 on, Kustomize marks the objects of a chart, and then leaves their namespace alone. This kustomization goes
 * around a chart's generator and takes the mark back, so that the kustomizations above it treat the objects as older versions do.
 */
export const MOVABLE_CHART: Data = {
  generators: ['generator.yaml'],
  transformers: [
    JSON.stringify({
      apiVersion: 'builtin',
      kind: 'AnnotationsTransformer',
      metadata: { name: 'movable' },
      annotations: { 'internal.config.kubernetes.io/helm-generated': 'false' },
      fieldSpecs: [{ path: 'metadata/annotations', create: false }],
    }),
  ],
};
