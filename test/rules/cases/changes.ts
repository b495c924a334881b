import { mergeValues } from '../../../core/data';
import { application, CHARTS, LOCAL, project, storageClass } from '../../support/manifests';
import { component, componentClass, object } from './given';

/* Short ways to write the `given` of a change. */

export const change = (before, after) => ({ before, after });

/** Two cluster files, in which the component `one` goes from `from` to `to` on top of `base`. */
export const componentEdit = (base, to, from = {}) =>
  change(component({ ...base, ...from }), component({ ...base, ...to }));
/** The same for its class `fast`. */
export const classEdit = (one, to, from = {}) => change(componentClass(one, from), componentClass(one, to));
/** The same for the component, while it has that class. */
export const providerEdit = (base, to, from = {}) =>
  change(componentClass({ ...base, ...from }), componentClass({ ...base, ...to }));
/** The same for the cluster around the component. */
export const clusterEdit = (one, to, from = {}) => change(component(one, from), component(one, to));
export const remote = (name, more = {}) => ({ argocd: { destination: { name }, ...more } });

const pruning = (syncOptions = [], more = {}) => ({
  syncPolicy: { automated: { prune: true, ...more }, syncOptions },
});
const ROOT = { repoURL: 'https://git.example.com/storage.git', path: 'apps' };

/** A root with these sync options, and the Applications and projects that it syncs. */
export const rooted = (written, options?) => ({
  root: application('storage-root', ROOT, { project: 'storage-root', ...pruning(options) }),
  written,
});
export const destinations = (...names) => ({
  destinations: names.map((namespace) => ({ server: LOCAL, namespace })),
});
const permissive = (rights?) =>
  project('storage', {
    ...destinations('*'),
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
    ...rights,
  });

/** An Application below a root, which prunes, and what its chart renders. Its project allows all, but for `rights`. */
export function synced(
  objects,
  { name = 'one', namespace = 'one', options, automated, rights, argocd, render, ignoreDifferences } = {},
) {
  const spec = {
    project: 'storage',
    destination: { namespace },
    ignoreDifferences,
    ...pruning(options, automated),
  };
  return {
    ...rooted([permissive(rights), application(name, CHARTS.other, spec)]),
    rendered: { [name]: [objects].flat() },
    facts: { argocd },
    render,
  };
}

const bystander = (value) => object('v1', 'ConfigMap', 'bystander', { data: { value } });

/** A chart's objects before and after, beside one that changes, so that the Application syncs and is never empty. */
export const edit = (before, after, settings = {}, later = {}) =>
  change(
    synced([before, bystander('a')].flat(), settings),
    synced([after, bystander('b')].flat(), { ...settings, ...later }),
  );
export const resync = (objects, settings?, later?) => edit(objects, objects, settings, later);
export const removal = (objects, settings?, later?) => edit(objects, [], settings, later);
/** Only the settings change, if anything. */
export const resettle = (objects, later = {}, settings = {}) =>
  change(synced(objects, settings), synced(objects, { ...settings, ...later }));
/** The Application leaves Git. */
export const deletion = (objects, settings = {}) =>
  change(synced(objects, settings), { ...rooted([permissive()]), facts: { argocd: settings.argocd } });

export const SERVER_SIDE = { options: ['ServerSideApply=true'] };
export const NO_CLAIMS = { rights: { namespaceResourceWhitelist: [{ group: '', kind: 'ConfigMap' }] } };
export const onArgocd = (version, settings = {}) => ({ ...settings, argocd: { version } });

export const annotated = (one, annotations) => mergeValues(one, { metadata: { annotations } });
export const option = (one, options) => annotated(one, { 'argocd.argoproj.io/sync-options': options });
export const hook = (one, phase = 'pre-install,pre-upgrade') => annotated(one, { 'helm.sh/hook': phase });
export const skipped = (one) => annotated(one, { 'argocd.argoproj.io/hook': 'Skip' });
export const withSpec = (one, spec) => mergeValues(one, { spec });
export const labelled = (one) => mergeValues(one, { metadata: { labels: { a: 'b' } } });

export const claim = object('v1', 'PersistentVolumeClaim', 'data', {
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});
export const fastClass = (parameters) => storageClass('fast', 'example.com/disk', { parameters });
export const crd = (description = '') =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'pools.example.com', {
    spec: {
      group: 'example.com',
      names: { kind: 'Pool', plural: 'pools' },
      scope: 'Namespaced',
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { description } } }],
    },
  });
