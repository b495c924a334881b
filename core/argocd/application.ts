import { isMap, type Data, type Path } from '../data';
import type { KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { FINALIZER, type Destination } from './names';

const helm = read.shape({
  releaseName: read.text,
  namespace: read.text,
  kubeVersion: read.text,
  apiVersions: read.texts,
  valueFiles: read.texts,
  ignoreMissingValueFiles: read.flag,
  values: read.anything,
  valuesObject: read.anything,
  parameters: read.list(read.shape({ name: read.text, forceString: read.flag })),
  fileParameters: read.list(read.anything),
  passCredentials: read.flag,
  skipCrds: read.flag,
  skipSchemaValidation: read.flag,
  skipTests: read.flag,
});

const source = read.shape({
  repoURL: read.text,
  targetRevision: read.text,
  tagPrefix: read.text,
  chart: read.text,
  path: read.optional(read.text),
  ref: read.text,
  helm,
  directory: read.shape({ recurse: read.flag, include: read.text, exclude: read.text }),
});

/** Reads a map whose mere presence switches a feature on, such as `automated: {}`. */
function block<T>(reader: read.Reader<T>): read.Reader<T | undefined> {
  return (value) => (isMap(value) ? reader(value) : undefined);
}

/** A bare number is in seconds. */
function duration(fallback: string): read.Reader<string> {
  return (value) => (typeof value === 'number' ? String(value) : read.text(value) || fallback);
}

/** These defaults are Argo CD's. Stowage writes others into the Applications that it generates. */
const backoff = read.shape({
  duration: duration('5s'),
  factor: read.or(read.number, 2),
  maxDuration: duration('3m'),
});

const spec = read.shape({
  project: read.text,
  destination: read.shape({ name: read.text, server: read.text, namespace: read.text }),
  source: read.optional(read.map),
  sources: read.list(read.map),
  syncPolicy: read.shape({
    automated: block(
      read.shape({
        enabled: read.or(read.flag, true),
        prune: read.flag,
        selfHeal: read.flag,
        allowEmpty: read.flag,
      }),
    ),
    retry: block(read.shape({ limit: read.number, backoff, refresh: read.flag })),
    syncOptions: read.texts,
    managedNamespaceMetadata: read.optional(read.shape({ labels: read.textMap })),
  }),
});

export interface Source extends ReturnType<typeof source> {
  /** The path of the source in its Application. */
  readonly at: Path;
  /** The source's raw data from the manifest, with every key and without defaults. */
  readonly written: Data;
}

/** Whether an object is an Argo CD resource of this kind. Other projects have a kind named Application too. */
export function isArgocd({ apiVersion, kind }: KubeObject, expectedKind: string): boolean {
  return kind === expectedKind && apiVersion.startsWith('argoproj.io/');
}

/** Whether an object is an Application, an ApplicationSet or an AppProject. These live in Argo CD's own cluster. */
export function isArgocdObject(object: KubeObject): boolean {
  return ['Application', 'ApplicationSet', 'AppProject'].some((kind) => isArgocd(object, kind));
}

export const asSource = (written: Data, at: Path): Source => ({ ...source(written), at, written });

const isBlank = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0);

/**
 * Argo CD drops empty settings of a tool, such as `helm: {}`, from `source`, and then picks the tool by the files that
 * it finds. In `sources` such settings stay.
 */
export function withoutBlankTools(original: Source): Source {
  const isBlankTool = ([key, value]: [string, unknown]): boolean =>
    ['directory', 'helm', 'kustomize', 'jsonnet'].includes(key) &&
    isMap(value) &&
    Object.entries(value).every((entry) => isBlank(entry[1]) || isBlankTool(entry));
  const entries = Object.entries(original.written);
  return original.at.includes('source') && entries.some(isBlankTool)
    ? asSource(Object.fromEntries(entries.filter((entry) => !isBlankTool(entry))), original.at)
    : original;
}

export const asApplication = read.once((object: KubeObject) => {
  const { project, destination, source: single, sources, syncPolicy } = spec(object.spec);
  const { name, server, namespace } = destination;
  const cluster: Destination = server ? { server } : { name: name || undefined };
  return {
    ...syncPolicy,
    name: object.metadata.name,
    project: project || 'default',
    destination: cluster,
    /** The default namespace for objects that set no namespace. */
    destinationNamespace: namespace,
    // `sources` replaces `source`.
    sources:
      sources.length > 0 || !single
        ? sources.map((written, index) => asSource(written, ['spec', 'sources', index]))
        : [asSource(single, ['spec', 'source'])],
    /** Undefined when the Application is synced by hand. */
    automated: syncPolicy.automated?.enabled ? syncPolicy.automated : undefined,
    /** Whether deleting the Application also deletes its objects. */
    cascades: read.texts(object.metadata.finalizers).some((finalizer) => finalizer.startsWith(FINALIZER)),
  };
});

export type Application = Readonly<ReturnType<typeof asApplication>>;
