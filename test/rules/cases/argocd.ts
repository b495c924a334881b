import { HELM, NFS } from '../../support/components';
import { application, CHARTS, LOCAL, namespace, project } from '../../support/manifests';
import { component, csiDriver, object, rendered, written } from './given';

const ONE = 'error Application/one';
const OLD = { argocd: { version: '2.14' } };
const syncing = (...syncOptions) => application('one', CHARTS.other, { syncPolicy: { syncOptions } });
const configMap = (metadata, data) => object('v1', 'ConfigMap', 'a', { data }, metadata);
const huge = configMap({}, { a: 'a'.repeat(300_000) });

/** A project that allows the Application and no more, with `rights` on top. */
const permitted = (rights, spec, ...objects) => ({
  written: [
    project('default', {
      sourceRepos: [CHARTS.other.repoURL],
      destinations: [{ server: LOCAL, namespace: 'nfs' }],
      ...rights,
    }),
    application('one', CHARTS.other, { destination: { namespace: 'nfs' }, ...spec }),
  ],
  ...rendered(...objects),
});
const creating = (more) => ({ syncPolicy: { syncOptions: ['CreateNamespace=true'], ...more } });

export const TABLES = {
  'argocd-version': [
    ['retry.refresh on 2.14', component({ ...NFS, sync: { retry: { refresh: true } } }, OLD), ONE],
    ['retry.refresh on 3.5', component({ ...NFS, sync: { retry: { refresh: true } } })],
    ['Prune=confirm on 2.14', component({ ...NFS, sync: { options: ['Prune=confirm'] } }, OLD), ONE],
    [
      'a named kind on 2.14',
      component({ ...NFS, project: { clusterResources: [{ kind: 'Node', name: 'a' }] } }, OLD),
      'error AppProject/one',
    ],
  ],

  'sync-option': [
    [
      'a misspelt option',
      component({ ...NFS, sync: { options: ['ServerSideAply=true'] } }),
      ONE,
      /Did you mean ServerSideApply=true/,
    ],
    ['a race for the namespace', component({ ...HELM, sync: { options: ['CreateNamespace=true'] } }), ONE],
    ['known options', written(syncing('Prune=confirm', 'Validate=false', 'PrunePropagationPolicy=orphan'))],
    ['a misspelt value, by hand', written(syncing('Prune=flase')), 'warning Application/one', /Prune=false/],
    ['Force', written(syncing('Force=true')), 'warning Application/one', /does nothing/],
    [
      'a compare option',
      written(syncing('ServerSideDiff=true')),
      'warning Application/one',
      /compare-options/,
    ],
    ["a chart's own Application", rendered(syncing('Prune=flase'))],
  ],

  'sync-refused': [
    ['a large object, applied client-side', rendered(huge), 'error ConfigMap/a'],
    ['the same, server-side', { ...written(syncing('ServerSideApply=true')), ...rendered(huge) }],
  ],

  'multiple-owners': [
    [
      'two charts',
      { rendered: { one: [csiDriver('a')], two: [csiDriver('a')] } },
      'error CSIDriver/a',
      /Application\/one and by Application\/two/,
    ],
    [
      'a chart and a file',
      { ...written(namespace('a')), ...rendered(namespace('a')) },
      'error Namespace/a',
      /managed: false/,
    ],
    ['one name in two namespaces', { rendered: { one: [configMap()], two: [configMap()] } }],
  ],

  'project-denied': [
    ['what the project allows', permitted({}, {}, configMap())],
    ['a repository', permitted({ sourceRepos: [] }), ONE, /sourceRepos:\n +- "https:\/\/charts.example.com"/],
    ['a namespace', permitted({}, {}, configMap({ namespace: 'other' })), ONE, /namespace: other/],
    [
      'a cluster-scoped kind',
      permitted({}, {}, csiDriver('a')),
      ONE,
      /clusterResourceWhitelist:\n.*kind: CSIDriver/,
    ],
    [
      'a namespaced kind',
      permitted({ namespaceResourceWhitelist: [] }, {}, configMap()),
      ONE,
      /namespaceResourceWhitelist/,
    ],
    ['a namespace that may be missing', permitted({}, creating()), 'warning Application/one'],
    ['a namespace with metadata', permitted({}, creating({ managedNamespaceMetadata: {} })), ONE],
    [
      'a system namespace',
      permitted(
        { destinations: [{ server: '*', namespace: '*' }] },
        { ...creating(), destination: { namespace: 'default' } },
      ),
    ],
    ['a project that lies elsewhere', permitted({}, { project: 'other' }), 'skipped Application/one'],
    [
      'a cluster under another name',
      permitted(
        { destinations: [{ name: 'edge', namespace: '*' }] },
        { destination: { server: 'https://edge.example.com' } },
      ),
      'skipped Application/one',
    ],
  ],
};
