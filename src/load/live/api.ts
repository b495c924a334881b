import { createInterface } from 'node:readline';
import { canonical, mapsAt, textAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isKubeObject, SNAPSHOT_API, type KubeObject } from '../../../core/kubernetes/object';
import { Connection, type Request } from './connection';
import { ignoring, isRefusal } from './errors';
import type { KubeContext } from './kubeconfig';

export const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
export const APP_PROJECT = { apiVersion: 'argoproj.io/v1alpha1', kind: 'AppProject' };
export const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
export const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
export const CSI_DRIVER = { apiVersion: 'storage.k8s.io/v1', kind: 'CSIDriver' };
export const CSI_NODE = { apiVersion: 'storage.k8s.io/v1', kind: 'CSINode' };
export const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace' };
export const NODE = { apiVersion: 'v1', kind: 'Node' };
export const POD = { apiVersion: 'v1', kind: 'Pod' };
export const SECRET = { apiVersion: 'v1', kind: 'Secret' };
export const SNAPSHOT_CLASS = { apiVersion: SNAPSHOT_API, kind: 'VolumeSnapshotClass' };
export const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
export const VOLUME = { apiVersion: 'v1', kind: 'PersistentVolume' };
export const WORKLOADS = ['DaemonSet', 'Deployment', 'StatefulSet'].map((kind) => ({
  apiVersion: 'apps/v1',
  kind,
}));

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface Reference extends Kind {
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** Argo CD's own field manager. With another manager, a field that is later removed from Git would stay in the cluster. */
export const FIELD_MANAGER = 'argocd-controller';

const OWN_MANAGER = { fieldManager: 'stowage' };
const JSON_TYPE = 'application/json';
const PAGE_SIZE = 500;

function notServed({ apiVersion, kind }: Kind): never {
  throw new Failure(`The cluster does not serve ${apiVersion} ${kind}.`, 'Install its CRD.');
}

export function reference(kind: Kind, name: string, namespace?: string): Reference {
  return { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, namespace } };
}

/** Reads and writes objects of any kind on one cluster. Only a move deletes any. */
export class KubeApi {
  private constructor(
    private readonly connection: Connection,
    private readonly signal?: AbortSignal,
    /** The API resources that the server is known to serve. A missing resource is looked up again: its CRD may arrive. */
    private readonly resources = new Map<string, Data>(),
  ) {}

  /** Throws unless the server answers and knows the user. */
  public static async open(context: KubeContext, signal?: AbortSignal): Promise<KubeApi> {
    const api = new KubeApi(new Connection(context), signal);
    await api.send({ path: '/api' });
    return api;
  }

  public until(signal: AbortSignal): KubeApi {
    return new KubeApi(this.connection, signal, this.resources);
  }

  public async serves(kind: Kind): Promise<boolean> {
    return (await this.collection(kind)) !== undefined;
  }

  /** Undefined when the object, or its whole kind, is not there. */
  public async get(object: Reference): Promise<KubeObject | undefined> {
    const path = await this.pathOf(object);
    const answer = path && (await this.send({ path }).catch(ignoring(404)));
    return isKubeObject(answer) ? answer : undefined;
  }

  /** True if the object exists, and also if the user is not allowed to read it. */
  public mayHave(object: Reference): Promise<boolean> {
    return this.get(object).then(Boolean, (error) => ignoring(403)(error) ?? true);
  }

  /** Reads page by page, and keeps only what `pick` returns for each object. */
  public async list<T>(kind: Kind, pick: (object: KubeObject) => T, namespace?: string): Promise<T[]> {
    const path = await this.collection(kind, namespace);
    if (path === undefined) return [];
    let [picked, next, restarts]: [T[], string | undefined, number] = [[], '', 0];
    while (next !== undefined) {
      try {
        const page = await this.send({ path, query: { limit: String(PAGE_SIZE), continue: next } });
        for (const item of mapsAt(page, 'items')) picked.push(pick({ ...kind, ...item } as KubeObject));
        next = textAt(page, 'metadata.continue') || undefined;
      } catch (error) {
        // The snapshot behind the pages has been compacted away.
        if (!isRefusal(error, 410) || ++restarts > 2) throw error;
        [picked, next] = [[], ''];
      }
    }
    return picked;
  }

  /** Server-side apply of `text`, byte for byte. */
  public async apply(
    object: Reference,
    text: string,
    { dryRun = false, force = true } = {},
  ): Promise<KubeObject> {
    const query = {
      fieldManager: FIELD_MANAGER,
      fieldValidation: 'Strict',
      force: String(force),
      ...(dryRun && { dryRun: 'All' }),
    };
    return this.patch(object, 'application/apply-patch+yaml', text, query);
  }

  public annotate(object: Reference, key: string, value: string): Promise<KubeObject> {
    return this.merge(object, { metadata: { annotations: { [key]: value } } });
  }

  public merge(object: Reference, change: Data): Promise<KubeObject> {
    return this.patch(object, 'application/merge-patch+json', canonical(change), OWN_MANAGER);
  }

  public async create(object: Kind & { readonly metadata?: { readonly namespace?: string } }): Promise<Data> {
    const path = (await this.collection(object, object.metadata?.namespace)) ?? notServed(object);
    const write = { method: 'POST', type: JSON_TYPE, body: canonical(object) } as const;
    return this.send({ path, query: OWN_MANAGER, write });
  }

  /** Deletes just the object that was read: it fails if another has taken its name. One that is gone is no failure. */
  public async delete(object: KubeObject, propagationPolicy: 'Background' | 'Orphan'): Promise<void> {
    const path = (await this.pathOf(object)) ?? notServed(object);
    const body = canonical({
      propagationPolicy,
      preconditions: { uid: textAt(object, 'metadata.uid') ?? '' },
    });
    await this.send({ path, write: { method: 'DELETE', type: JSON_TYPE, body } }).catch(ignoring(404));
  }

  /** True as soon as the object has another version. False when the watch ends first, or cannot start. */
  public async changes(object: KubeObject): Promise<boolean> {
    try {
      const path = (await this.collection(object, object.metadata.namespace)) ?? '';
      // Without a resourceVersion the first event is the present state, so no change is missed.
      const query = { watch: 'true', fieldSelector: `metadata.name=${object.metadata.name}` };
      const events = await this.connection.open({ path, query, signal: this.signal });
      try {
        for await (const line of createInterface({ input: events })) {
          const seen = textAt(JSON.parse(line), 'object.metadata.resourceVersion');
          if (seen !== undefined && seen !== textAt(object, 'metadata.resourceVersion')) return true;
        }
      } finally {
        events.on('error', () => undefined).destroy();
      }
    } catch {
      // A watch only shortens the wait. Whatever is wrong, the next poll reports it.
    }
    return false;
  }

  private async patch(
    object: Reference,
    type: string,
    body: string,
    query: Request['query'],
  ): Promise<KubeObject> {
    const path = (await this.pathOf(object)) ?? notServed(object);
    return (await this.send({ path, query, write: { method: 'PATCH', type, body } })) as KubeObject;
  }

  private async pathOf(object: Reference): Promise<string | undefined> {
    const collection = await this.collection(object, object.metadata.namespace ?? 'default');
    return collection && `${collection}/${encodeURIComponent(object.metadata.name)}`;
  }

  private async collection({ apiVersion, kind }: Kind, namespace?: string): Promise<string | undefined> {
    const base = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    if (!this.resources.has(`${base} ${kind}`)) {
      const discovery = await this.send({ path: base }).catch(ignoring(404));
      for (const served of mapsAt(discovery, 'resources'))
        if (!String(served.name).includes('/')) this.resources.set(`${base} ${String(served.kind)}`, served);
    }
    const resource = this.resources.get(`${base} ${kind}`);
    const scope = resource?.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    return resource && `${base}${scope}/${String(resource.name)}`;
  }

  private send(request: Request): Promise<Data> {
    return this.connection.json({ ...request, signal: this.signal });
  }
}
