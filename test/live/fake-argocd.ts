import { setTimeout as sleep } from 'node:timers/promises';
import { load } from 'js-yaml';
import { sameData, withValue } from '../../core/data';

export const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
const REFRESH = 'argocd.argoproj.io/refresh';
const TRACKING_ID = 'argocd.argoproj.io/tracking-id';

/** The status of an Application that is Synced and Healthy for this spec. */
export function healthyStatus({ source, destination }, revision = source.targetRevision) {
  return {
    sync: { status: 'Synced', revision, comparedTo: { source, destination } },
    health: { status: 'Healthy' },
  };
}

export function operationState({ source }, phase, message, revision = source.targetRevision) {
  const startedAt = '2026-01-01T00:00:00Z';
  return { phase, message, startedAt, operation: { sync: { revision } }, syncResult: { revision, source } };
}

/**
 * Stands in for Argo CD's controller. It writes the status of Applications, and syncs folders of `dist/` from the
 * workspace's origin/main as Argo CD does: with its field manager and its tracking annotation. It renders no chart.
 * It looks at Git only when a spec changes or a refresh is asked for, like a controller between two polls.
 */
export class FakeArgocd {
  /** By Application name: gives the status to write in place of a healthy one, or undefined to do nothing yet. */
  scripts: Record<string, (application, healthy) => unknown> = {};
  readonly refreshed: string[] = [];
  private readonly handled = new Map();
  private running?: Promise<void>;
  private isStopped = false;

  constructor(
    private readonly server,
    private readonly workspace,
    private readonly destination = server,
  ) {}

  start() {
    this.isStopped = false;
    this.running = (async () => {
      // A failure means that a test has taken the server or a CRD away. The next round tries again.
      for (; !this.isStopped; await sleep(120)) await this.round().catch(() => undefined);
    })();
    return this;
  }

  async stop() {
    this.isStopped = true;
    await this.running;
  }

  private async round() {
    for (const application of await this.server.list(APPLICATION)) {
      const { metadata, spec } = application;
      const isRefresh = metadata.annotations?.[REFRESH] !== undefined;
      if (!isRefresh && sameData(this.handled.get(metadata.uid), spec)) continue;
      const isFolder = spec.source.path?.includes('dist/');
      const healthy = healthyStatus(
        spec,
        isFolder ? this.workspace.git('rev-parse', 'origin/main') : undefined,
      );
      const script = this.scripts[metadata.name];
      const status = script ? script(application, healthy) : healthy;
      if (status === undefined) continue;
      if (isFolder && !script) await this.syncFolder(application);
      const changes = [
        { op: 'add', path: '/status', value: status },
        ...(isRefresh ? [{ op: 'remove', path: `/metadata/annotations/${REFRESH.replace('/', '~1')}` }] : []),
      ];
      const path = `${await this.server.path(application)}?fieldManager=argocd-application-controller`;
      if (!(await this.server.send('PATCH', path, changes, 'application/json-patch+json')).ok) continue;
      if (isRefresh) this.refreshed.push(metadata.name);
      this.handled.set(metadata.uid, spec);
    }
  }

  private async syncFolder({ metadata, spec }) {
    const { path, directory } = spec.source;
    const folders = directory ? [`${path}/root`, `${path}/apps`] : [path];
    const server = directory ? this.server : this.destination;
    const files = this.workspace.git(
      'ls-tree',
      '-r',
      '--name-only',
      '--full-tree',
      'origin/main',
      ...folders,
    );
    for (const file of files.split('\n')) {
      const object = JSON.parse(JSON.stringify(load(this.workspace.git('show', `origin/main:${file}`))));
      const group = object.apiVersion.replace(/\/?v1\w*$/, '');
      const { name, namespace = spec.destination.namespace, annotations } = object.metadata;
      const id = `${metadata.name}:${group}/${object.kind}:${namespace}/${name}`;
      const tracked = withValue(object, ['metadata', 'annotations', TRACKING_ID], id);
      const { ok } = await server.apply(tracked, { manager: 'argocd-controller' });
      if (ok) continue;
      if (annotations?.['argocd.argoproj.io/sync-options']?.includes('Force=true'))
        await server.remove(object);
      await server.mustApply(tracked, { manager: 'argocd-controller' });
    }
  }
}
