import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sameData } from '../../../core/data';
import { until } from '../../support/api-server';
import { Workspace } from '../../support/workspace';
import { staged, type Situation } from './situation';
import type { ArgocdCluster } from './argocd';

/** Time for the garbage collector and the volume controller to finish what Argo CD began. */
const AFTERMATH = 5000;

/** What the situations take out of an object that stays. */
const declared = ({ parameters, spec, metadata: { annotations = {} } }) => [
  parameters,
  spec?.clusterIP === 'None',
  Object.entries(annotations)
    .filter(([key]) => /^helm|sync-options/.test(key))
    .sort(),
];

const isSame = (a, b) => a.kind === b.kind && a.metadata.name === b.metadata.name;

/** Commits the situations, and gives a function that plays one of them and says what became of its object. */
export function usePlays(cluster: ArgocdCluster, situations: Situation[]) {
  const { server } = cluster;
  const plays = new Map();

  beforeAll(() => {
    const { folder, url } = cluster.newRepository('situations');
    const workspace = new Workspace();
    situations.forEach((situation, index) => {
      const play = staged(situation, `s${index}`, url);
      plays.set(situation, play);
      for (const step of ['before', 'after']) {
        const documents = play[step]?.objects.map((one) => `---\n${JSON.stringify(one)}\n`) ?? [];
        workspace.write({ [`s${index}/${step}/objects.yaml`]: documents.join('') });
      }
    });
    workspace.commit().git('push', '-q', folder, 'main');
  });

  /** Merges one side as a root would, and gives how the sync ends: `done`, `failed` or `waits`. */
  async function sync({ application, project }) {
    await server.mustApply(project);
    // Argo CD learns of the project by a watch of its own.
    await sleep(1000);
    await server.mustApply(application);
    if (!application.spec.syncPolicy.automated)
      await server.patch(application, { operation: { sync: { prune: true } } });
    let ending;
    await until(
      'the sync ends',
      async () => {
        const { spec, status, operation } = await server.get(application);
        const { phase, message, syncResult } = status.operationState ?? {};
        const said = status.conditions?.map((one) => one.message).join() ?? '';
        if (/project .* does not exist/.test(said)) await cluster.refresh(application.metadata.name);
        if (/wipe out all resources/.test(said)) return (ending = 'failed');
        if (!sameData(syncResult?.source, spec.source)) return false;
        if (/confirm/i.test(message)) return (ending = 'waits');
        return !operation && (ending = { Succeeded: 'done', Failed: 'failed' }[phase]);
      },
      120,
    ).catch(async (error) => {
      throw new Error(
        `${error.message} ${JSON.stringify((await server.get(application)).status).slice(0, 1500)}`,
      );
    });
    return ending;
  }

  async function remove(application) {
    await server.send('DELETE', await server.path(application));
    const isGone = async () => !(await server.get(application));
    if (
      await until('it is gone', isGone, 30).then(
        () => true,
        () => false,
      )
    )
      return 'done';
    const { status } = await server.get(application);
    if (status.resources.some((one) => one.requiresDeletionConfirmation)) return 'waits';
    await until('the Application is gone', isGone);
    return 'done';
  }

  async function observe({ before, after, watched }) {
    const { name } = before.application.metadata;
    for (const one of [name, `default-${name}`])
      await server.mustApply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: one } });
    const placed = { ...watched, metadata: { namespace: name, ...watched.metadata } };
    const read = (one = watched) =>
      server.get({ ...one, metadata: { namespace: name, ...one.metadata } }).catch(() => undefined);
    expect(await sync(before)).toBe('done');
    const isPlanned = before.objects.some((one) => isSame(one, watched) || one.kind === 'StatefulSet');
    const hasFile = isPlanned && watched.kind === 'PersistentVolumeClaim';
    const file = hasFile && join(await cluster.folderOf(placed), 'file');
    if (file) writeFileSync(file, 'data');
    // Argo CD prunes only what its cache has seen.
    await until('Argo CD has seen it all', async () => {
      await cluster.refresh(name);
      await sleep(2000);
      return (await server.get(before.application)).status.sync.status === 'Synced';
    });
    const old = await read();
    const jobsBefore = cluster.kubelet.finishedJobs.filter((one) => one === `${name}/task`).length;

    const isKept = after?.application.metadata.name === name;
    // A root prunes and creates in one sync, so they race. This is the order that loses most.
    let ending = isKept ? undefined : await remove(before.application);
    if (after) ending = await sync(after);
    await sleep(AFTERMATH);
    const isGoing = async (one) => (await read(one))?.metadata.deletionTimestamp;
    for (const one of [...before.objects, watched])
      await until('what is going has gone', async () => !(await isGoing(one)));
    const live = await read();
    const hasRun = cluster.kubelet.finishedJobs.filter((one) => one === `${name}/task`).length > jobsBefore;
    const wanted = after?.objects.find((one) => isSame(one, watched));
    const isWanted =
      wanted ??
      after?.objects.some(
        ({ kind, metadata, spec }) => kind === 'StatefulSet' && metadata.name === 'db' && spec.replicas > 1,
      );
    const content = ({ metadata: { labels, annotations }, status, ...rest }) => [
      labels,
      { ...annotations, 'kubectl.kubernetes.io/last-applied-configuration': undefined },
      rest,
    ];

    const outcome = () => {
      if (old && !live) return 'deleted';
      if (old && live.metadata.uid !== old.metadata.uid) return 'recreated';
      if (ending !== 'done') return ending === 'waits' ? 'waits' : 'refused';
      if (!old) return live || hasRun ? 'created' : 'absent';
      if (!isWanted) return 'orphaned';
      if (wanted && !sameData(declared(wanted), declared(live))) return 'drifted';
      return sameData(content(old), content(live)) ? 'untouched' : 'updated';
    };
    if (file && /deleted|recreated/.test(outcome()))
      await until('the volume is erased', () => !existsSync(file), 30);
    return file && !existsSync(file) ? `${outcome()}, erased` : outcome();
  }

  return (situation) => observe(plays.get(situation));
}
