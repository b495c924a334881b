import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';

/** A folder with Argo CD's real CRDs, as `<version>/application-crd.yaml` and `<version>/appproject-crd.yaml`. */
export const REAL_CRDS = process.env.STOWAGE_ARGOCD_CRDS;

/** A CRD that takes any content. */
export function minimalCrd(group, version, kind, plural, scope = 'Namespaced') {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group}`,
      annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' },
    },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
}

export function argocdCrds(version) {
  return ['Application', 'AppProject'].map((kind) => {
    const name = kind.toLowerCase();
    if (!REAL_CRDS) return minimalCrd('argoproj.io', 'v1alpha1', kind, `${name}s`);
    const folder = existsSync(join(REAL_CRDS, version)) ? join(REAL_CRDS, version) : REAL_CRDS;
    return load(readFileSync(join(folder, `${name}-crd.yaml`), 'utf8'));
  });
}

export const mapOf = (properties, more = {}) => ({ type: 'object', properties, ...more });
export const validated = (rule, more = {}) => ({ 'x-kubernetes-validations': [{ rule, ...more }] });

/** The CRD of `share`, with this schema for its spec. */
export function shareCrd(spec, group = 'example.com') {
  const crd = minimalCrd(group, 'v1', 'Share', 'shares');
  const openAPIV3Schema = mapOf({
    spec,
    status: mapOf({ phase: { type: 'string' } }, { required: ['phase'] }),
  });
  const version = { ...crd.spec.versions[0], schema: { openAPIV3Schema }, subresources: { status: {} } };
  return { ...crd, spec: { ...crd.spec, versions: [version] } };
}

export function share(spec, metadata = {}, group = 'example.com') {
  return { apiVersion: `${group}/v1`, kind: 'Share', metadata: { name: 'scans', ...metadata }, spec };
}
