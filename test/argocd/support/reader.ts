import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { load } from 'js-yaml';
import { sameData } from '../../../core/data';
import { folderApp, settings, toolsEnv } from '../../sources/support';
import { until } from '../../support/api-server';
import { Workspace } from '../../support/workspace';
import { application, type ArgocdCluster, named } from './argocd';
import { CLAIM } from './story';

/** Time for the garbage collector and the volume controller to finish what Argo CD began. */
const AFTERMATH = 6000;

let readers = 0;

/**
 * A user with hand-written Applications, who does what a hint says. The root syncs `apps/`. In files and names, SELF
 * stands for a name that only this user has, and REPO for the address of the repository.
 */
export class Reader {
  readonly name = `h${process.pid}-${(readers += 1)}`;
  private readonly workspace = new Workspace();
  private readonly env = toolsEnv();
  private readonly remote;
  private file = '';

  constructor(readonly cluster: ArgocdCluster) {
    this.remote = cluster.newRepository(this.name);
  }

  /** Syncs the first commit, and writes a file to a claim. */
  async begin(files, claimName) {
    const spec = { destination: { namespace: 'argocd' } };
    const root = folderApp('SELF-root', 'apps', {}, { repoURL: 'REPO', spec });
    this.write({ 'root.yaml': root, 'apps/stays.yaml': settings('SELF'), ...files });
    this.allow([]);
    this.workspace.commit().git('remote', 'add', 'origin', this.remote.url);
    this.workspace.git('push', '-q', this.remote.folder, 'main');
    await this.cluster.server.mustApply(this.own(root));
    await this.wait();
    const folder = await this.cluster.folderOf(this.own(named(CLAIM, claimName, 'SELF')));
    mkdirSync(folder, { recursive: true });
    writeFileSync((this.file = join(folder, 'file')), 'data');
  }

  /** The hint with which `diff` stops a change. Nothing is merged. */
  async blocked(change, rule, steps: RegExp): Promise<string> {
    this.write(change);
    const errors = await this.errorsOf('diff', '--base', 'HEAD');
    this.workspace.git('reset', '-q', '--hard');
    this.workspace.git('clean', '-qfd');
    return hintOf(errors, rule, steps);
  }

  /** The hint with which `check` stops what is in Git already. */
  async flagged(rule, steps: RegExp): Promise<string> {
    return hintOf(await this.errorsOf('check'), rule, steps);
  }

  /** A pull request whose errors have exactly these rules. They are waived, and the merge is waited for. */
  async merge(change, ...waiving: string[]) {
    this.write(change);
    const errors = await this.errorsOf('diff', '--base', 'HEAD');
    expect([...new Set(errors.map(({ rule }) => rule))].sort()).toEqual(waiving);
    if (errors.length > 0) {
      this.allow(errors.flatMap(({ waiver }) => (load(waiver) as { allow }).allow));
      expect(await this.errorsOf('diff', '--base', 'HEAD')).toEqual([]);
    }
    this.workspace.commit().git('push', '-q', this.remote.folder, 'main');
    await this.wait();
  }

  /** Syncs the Application SELF by hand, which must succeed. It waits for a sync that is still retrying. */
  async sync() {
    const app = application(this.name);
    const { server } = this.cluster;
    const hasEnded = async () => !(await server.get(app)).operation;
    await until('no sync runs', hasEnded, 180);
    await server.patch(app, { operation: { sync: { prune: true } } });
    await until('the sync ends', hasEnded, 180);
    expect((await server.get(app)).status.operationState).toMatchObject({ phase: 'Succeeded' });
  }

  /** The live copy of an object in the namespace SELF. */
  live(object) {
    return this.cluster.server.get(this.placed(object));
  }

  /** What `kubectl patch` does to it. */
  patch(object, change) {
    return this.cluster.server.patch(this.placed(object), this.own(change));
  }

  /** Does what the `kubectl delete statefulset` in a hint does. */
  async runKubectl(hint: string) {
    const [command, name] = /kubectl delete statefulset (\S+)[^`]*/.exec(hint)!;
    const namespace = /(?:--namespace|-n)[ =](\S+)/.exec(command)![1];
    const propagationPolicy = command.includes('--cascade=orphan') ? 'Orphan' : 'Background';
    const object = named({ apiVersion: 'apps/v1', kind: 'StatefulSet' }, name, namespace);
    const { server } = this.cluster;
    const { uid } = (await server.get(object)).metadata;
    await server.send('DELETE', `${await server.path(object)}?propagationPolicy=${propagationPolicy}`);
    await until('it is deleted', async () => (await server.get(object))?.metadata.uid !== uid);
  }

  /** Whether the file is there, and no claim is waiting for a pod to let it go. */
  async hasFile() {
    await sleep(AFTERMATH);
    const claims = (await this.cluster.server.list(CLAIM)).map(({ metadata }) => metadata);
    const isGoing = claims.some(
      ({ namespace, deletionTimestamp }) => namespace === this.name && deletionTimestamp,
    );
    return !isGoing && existsSync(this.file);
  }

  /** Waits until Argo CD has acted on the last commit. The root comes last, which is the order that loses most. */
  private async wait() {
    for (const name of ['SELF', 'SELF-b', 'SELF-root', 'SELF', 'SELF-b']) await this.waitFor(this.own(name));
  }

  private async waitFor(name) {
    const head = this.workspace.git('rev-parse', 'HEAD');
    let app;
    const hasActed = async () => {
      app = await this.cluster.server.get(application(name));
      if (!app) return true;
      const { metadata, spec, operation, status } = app;
      const { sync, operationState: last } = status;
      if (metadata.deletionTimestamp || metadata.annotations?.['argocd.argoproj.io/refresh']) return false;
      if (sync.revision !== head || !sameData(sync.comparedTo.source, spec.source)) return false;
      const hasTried = last?.syncResult?.revision === head && sameData(last.syncResult.source, spec.source);
      if (operation) return hasTried && last.retryCount > 0;
      return hasTried || sync.status === 'Synced' || !spec.syncPolicy?.automated;
    };
    await this.cluster.refresh(name);
    await until(`${name} has acted`, async () => (await sleep(400), hasActed()), 120).catch((error) => {
      throw new Error(`${error.message} ${JSON.stringify(app)}`);
    });
  }

  private async errorsOf(...args) {
    const { json } = await this.workspace.run([...args, '--offline', '--format', 'json'], { env: this.env });
    expect(json.error).toBeUndefined();
    return json.findings.filter(({ severity }) => severity === 'error');
  }

  private allow(waivers) {
    const allow = waivers.map((waiver) => ({ ...waiver, reason: 'The hint was followed.' }));
    this.workspace.write({ 'stowage.yaml': { roots: ['root.yaml'], allow } });
  }

  private write(files) {
    for (const [path, content] of Object.entries(files))
      this.workspace.write({ [path]: content && this.own(content) });
  }

  private placed(object) {
    return this.own({ ...object, metadata: { namespace: 'SELF', ...object.metadata } });
  }

  private own(data) {
    return JSON.parse(JSON.stringify(data).replaceAll('SELF', this.name).replaceAll('REPO', this.remote.url));
  }
}

export function hintOf(findings, rule, steps: RegExp): string {
  expect(findings).toContainEqual(expect.objectContaining({ rule, hint: expect.stringMatching(steps) }));
  return findings.find((finding) => finding.rule === rule && steps.test(finding.hint)).hint;
}
