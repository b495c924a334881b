import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mergeValues, sameData } from '../../../core/data';
import { MOVE_ANNOTATION } from '../../../core/model/move-record';
import { folderApp } from '../../sources/support';
import { until } from '../../support/api-server';
import { DEFAULT_PROJECT } from '../../support/manifests';
import { named } from './argocd';
import { CLAIM, claim, Story } from './story';

export const FORMS = ['plain', 'kustomization', 'generated'] as const;
export type Form = (typeof FORMS)[number];

export const VOLUME = { apiVersion: 'v1', kind: 'PersistentVolume' };
const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
const WORKLOADS = ['Deployment', 'StatefulSet'].map((kind) => ({ apiVersion: 'apps/v1', kind }));

/** What a move may put into Git for a while. The guards of data stay. */
const TRACES = [/replicas: 0/g, /suspend: true/g, /preserveResources/g, /stowage\/move/g];

export function deployment(name = 'wiki', claimName = 'data') {
  const labels = { app: name };
  const volumeMounts = [{ name: 'files', mountPath: '/files' }];
  const pod = {
    containers: [{ name, image: 'example/wiki:1', volumeMounts }],
    volumes: [{ name: 'files', persistentVolumeClaim: { claimName } }],
  };
  const template = { metadata: { labels }, spec: pod };
  const spec = { replicas: 1, strategy: { type: 'Recreate' }, selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec };
}

/** Its claims are of the class `elastic`, which a suite must create. */
export function statefulSet() {
  const { selector, template } = deployment('db').spec;
  const spec = {
    replicas: 2,
    serviceName: 'db',
    selector,
    template: { ...template, spec: { containers: template.spec.containers } },
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
    volumeClaimTemplates: [{ metadata: { name: 'files' }, spec: claim('files', 'elastic').spec }],
  };
  return { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' }, spec };
}

export interface Setup {
  /** The objects of the Application SELF-wiki, in the namespace SELF. */
  objects?: { kind: string; metadata: { name: string } }[];
  /** More files, or others in place of the usual ones. In them, REPO stands for the repository's URL. */
  files?: Record<string, unknown>;
  /** Merged over the component `wiki` of a generated repository. */
  component?: object;
  /** The claim that gets the file. */
  claim?: string;
}

/** Where the file must be after a move. */
export interface Ending {
  claim?: string;
  namespace?: string;
  /** The other claims that the story's namespaces may hold, such as the source of a copy. */
  others?: string[];
}

/** A repository with self-heal, a workload and a file in its claim, and a user who takes it through a move. */
export class MoveStory extends Story {
  /** The file, in the volume that it was first written to. */
  file = '';
  volumeName = '';
  /** The commit before the move, and then that of each merge. */
  readonly commits: string[] = [];
  private before = { policy: '', traces: [] as number[], replicas: {}, claim: '' };

  static async of(cluster, form: Form, setup: Setup = {}) {
    const story = new MoveStory(cluster);
    const { objects = [claim('data'), deployment()], files = {}, component = {} } = setup;
    if (form === 'generated') {
      const wiki = mergeValues({ type: 'manifests', namespace: 'SELF', objects }, { ...component });
      await story.write(files).begin({ components: { wiki } });
    } else {
      await story.beginByHand(form, objects, files);
    }
    const claimName = setup.claim ?? 'data';
    story.file = await story.store(claimName);
    const { metadata, spec } = await story.volumeOf(claimName, 'SELF');
    story.volumeName = metadata.name;
    story.commits.push(story.workspace.git('rev-parse', 'HEAD'));
    const policy = spec.persistentVolumeReclaimPolicy;
    story.before = { policy, traces: story.traces(), replicas: await story.replicas(), claim: claimName };
    return story;
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      const own = content && JSON.parse(JSON.stringify(this.own(content)).replaceAll('REPO', this.url));
      this.workspace.write({ [this.own(file)]: own });
    }
    return this;
  }

  argumentsFor(args: string[], kubeconfig = this.cluster.kubeconfig) {
    return [...this.own(args), '--context', 'here', '--kubeconfig', kubeconfig, '--yes', '--wait', '90s'];
  }

  /** One run of `move` or `grow`. */
  async run(args: string[]) {
    const result = await this.stowage(this.argumentsFor(args));
    expect(existsSync(this.file)).toBe(true);
    return result;
  }

  get isEdited() {
    return this.workspace.git('status', '--porcelain') !== '';
  }

  /** Merges the working tree, which must pass the gate. */
  async mergeStep() {
    const { findings } = await this.gate();
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    await this.push();
    this.commits.push(this.workspace.git('rev-parse', 'HEAD'));
  }

  /** Waits until Argo CD has done what it can for what was pushed. A step may leave it unhealthy, or out of sync. */
  async settles() {
    const head = this.workspace.git('rev-parse', 'HEAD');
    const isSettled = ({ spec, status, operation }) =>
      !operation &&
      sameData(status.sync.comparedTo.source, spec.source) &&
      (spec.source.chart || status.sync.revision === head) &&
      (status.sync.status === 'Synced' || status.operationState.syncResult.revision === head);
    const isQuiet = async () => (await sleep(500), (await this.applications()).every(isSettled));
    await until('Argo CD has settled', async () => (await isQuiet()) && isQuiet(), 30).catch(() => undefined);
    expect(existsSync(this.file)).toBe(true);
  }

  /** Runs, merges and waits until the move is done, and checks the end. `byHand` makes an edit that the command only describes. */
  async drive(args: string[], ending: Ending = {}, byHand?: (instructions: string[]) => unknown) {
    const reports: { done; next; edited; written; steps; afterwards }[] = [];
    while (!reports.at(-1)?.done) {
      const { code, json } = await this.run(args);
      expect({ code, error: json.error, findings: json.findings }).toEqual({ code: 0, findings: [] });
      reports.push(json);
      if (reports.length > 15) throw new Error(`The move does not end: ${JSON.stringify(json.next)}`);
      if (json.next?.needs === 'edit') {
        if (!byHand) throw new Error(`The move asks for an edit by hand: ${JSON.stringify(json.next)}`);
        await byHand(json.next.instructions);
        continue;
      }
      if (this.isEdited) await this.mergeStep();
      if (!json.done) await this.settles();
    }
    await this.ends(ending);
    return reports;
  }

  /** All is Synced, the file is in its claim, and nothing of the move is left in Git or in the cluster. */
  async ends({ claim: name = this.before.claim, namespace = 'SELF', others = [] }: Ending = {}) {
    await this.converges();
    const { spec } = await this.volumeOf(name, namespace);
    expect(readFileSync(join(spec.hostPath.path, 'file'), 'utf8')).toBe('data');
    expect(spec.persistentVolumeReclaimPolicy).toBe(this.before.policy);
    expect((await this.get(CLAIM, name, namespace)).status.phase).toBe('Bound');
    expect(this.isEdited).toBe(false);
    expect(this.traces()).toEqual(this.before.traces);
    expect(await this.replicas()).toEqual(this.before.replicas);
    const names = async (kind) => (await this.ownObjects(kind)).map(({ metadata }) => metadata.name).sort();
    expect(await names(CLAIM)).toEqual([name, ...others].sort());
    expect(await names(JOB)).toEqual([]);
    const objects = await Promise.all([VOLUME, CLAIM, ...WORKLOADS].map((kind) => this.ownObjects(kind)));
    const noted = [...objects.flat(), ...(await this.applications())].filter(
      ({ metadata }) => metadata.annotations?.[MOVE_ANNOTATION],
    );
    expect(noted.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual([]);
  }

  async volumeOf(claimName, namespace) {
    const { spec } = await this.get(CLAIM, claimName, namespace);
    return this.cluster.server.get(named(VOLUME, spec.volumeName));
  }

  private async beginByHand(form: Form, objects, files) {
    const syncPolicy = { automated: { prune: true, selfHeal: true }, syncOptions: ['CreateNamespace=true'] };
    const app = (name, path, namespace) =>
      mergeValues(folderApp(name, path, {}, { repoURL: 'REPO' }), {
        metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] },
        spec: { destination: { namespace }, syncPolicy },
      });
    const manifests = Object.fromEntries(
      objects.map((object) => [`wiki/${object.kind.toLowerCase()}-${object.metadata.name}.yaml`, object]),
    );
    const resources = Object.keys(manifests).map((path) => path.replace('wiki/', ''));
    const kustomization = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources };
    const root = app('SELF-root', 'apps', 'argocd');
    this.write({
      'stowage.yaml': { roots: ['root.yaml'] },
      'root.yaml': root,
      'apps/wiki.yaml': app('SELF-wiki', 'wiki', 'SELF'),
      ...manifests,
      ...(form === 'kustomization' && { 'wiki/kustomization.yaml': kustomization }),
      ...files,
    });
    await this.push();
    await this.cluster.server.mustApply(DEFAULT_PROJECT);
    await this.cluster.server.mustApply(this.workspace.read('root.yaml'));
    await until('the root has made its children', async () => (await this.applications()).length > 1);
    await this.converges();
  }

  /** Those in the namespaces SELF and SELF-…, and the volumes of their claims. */
  private async ownObjects(kind) {
    const isOwn = (namespace = '') => `${namespace}-`.startsWith(`${this.name}-`);
    return (await this.cluster.server.list(kind)).filter(({ metadata, spec }) =>
      isOwn(metadata.namespace ?? spec.claimRef?.namespace),
    );
  }

  private async replicas() {
    const workloads = (await Promise.all(WORKLOADS.map((kind) => this.ownObjects(kind)))).flat();
    return workloads.map(({ kind, spec }) => `${kind} ${spec.replicas}`).sort();
  }

  private traces() {
    const files = this.workspace.git('ls-files').split('\n');
    const text = files.map((file) => this.workspace.read(file)).join('\n');
    return TRACES.map((trace) => text.match(trace)?.length ?? 0);
  }
}
