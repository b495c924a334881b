import { delimiter, dirname } from 'node:path';
import { loadAll } from 'js-yaml';
import { helmEnv } from '../support/charts';
import { application, LOCAL } from '../support/manifests';
import { tool } from '../support/tools';
import { REPO_URL, Workspace } from '../support/workspace';

export const NEEDS = { helm: tool('helm'), kustomize: tool('kustomize') };

export function toolsEnv() {
  const env = helmEnv();
  return { ...env, PATH: `${dirname(tool('kustomize') ?? '')}${delimiter}${env.PATH}` };
}

export const AUTOMATED = {
  syncPolicy: { automated: { prune: true }, syncOptions: ['CreateNamespace=true'] },
};
/** In the foreground, a set that may not delete races with the garbage collector, and sometimes frees its Applications in time. */
export const PRUNES_IN_BACKGROUND = {
  syncPolicy: { automated: { prune: true }, syncOptions: ['PrunePropagationPolicy=background'] },
};
export const CASCADING = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };

export const settings = (name, data = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});
export const claim = (name = 'data', metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, ...metadata },
  spec: {
    storageClassName: 'host',
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
  },
});

/** An Application that reads a folder of the repository, and syncs it to a namespace of its own name. */
export function folderApp(name, path, source = {}, { repoURL = REPO_URL, spec = {}, metadata = {} } = {}) {
  const destination = { namespace: name === 'root' ? 'argocd' : name };
  return application(
    name,
    { repoURL, targetRevision: 'main', path, ...source },
    { ...AUTOMATED, destination, ...spec },
    metadata,
  );
}

/** A set whose Applications are named `name`, and read `path`. */
export function applicationSet(
  setName,
  generators,
  name,
  path,
  { repoURL = REPO_URL, source = {}, template = {}, ...spec } = {},
) {
  const destination = { server: LOCAL, namespace: name };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: setName, namespace: 'argocd' },
    spec: {
      generators,
      template: {
        metadata: { name },
        spec: {
          project: 'default',
          source: { repoURL, targetRevision: 'main', path, ...source },
          destination,
          ...AUTOMATED,
          ...template,
        },
      },
      ...spec,
    },
  };
}

export const folders = (path, repoURL = REPO_URL) => ({
  git: { repoURL, revision: 'main', directories: [{ path }] },
});

/** A committed checkout whose remote is spelt otherwise than in its Applications. `root.yaml` syncs `apps/`. */
export function repository(files) {
  const workspace = new Workspace({ 'root.yaml': folderApp('root', 'apps'), ...files }).commit();
  workspace.git('remote', 'add', 'origin', 'git@git.example.com:platform/storage');
  return workspace;
}

/** What `render --output` has written, by Application. */
export function writtenObjects(workspace, folder) {
  const entries = Object.entries(workspace.tree(folder));
  return Object.fromEntries(
    entries.map(([file, text]) => [file.replace(/\.yaml$/, ''), loadAll(text as string)]),
  );
}
