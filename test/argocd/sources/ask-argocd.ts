import { readFileSync } from 'node:fs';
import { until } from '../../support/api-server';
import { APPLICATION, APPLICATION_SET, type ArgocdCluster } from '../support/argocd';
import type { SourceCase } from './case';
import type { Result, Stage } from './stage';

/** More would make the repo-server's calls time out on a small machine. */
const AT_ONCE = 12;

const conditionsOf = ({ status }) => status?.conditions ?? [];

/** What an Application or a set has come to. Undefined while the controller is still at it. */
function answerOf(live, applications, cluster: ArgocdCluster): { objects?; reason?: string } | undefined {
  const { name } = live.metadata;
  if (live.kind === 'ApplicationSet') {
    const holds = (type) => conditionsOf(live).find((one) => one.type === type && one.status === 'True');
    if (holds('ErrorOccurred')) return { reason: holds('ErrorOccurred').message };
    // A crash leaves no condition.
    const log = readFileSync(cluster.logFile('argocd-applicationset-controller'), 'utf8').split('\n');
    if (log.some((line) => line.includes('Recovered from panic') && line.includes(name)))
      return { reason: 'The controller crashes.' };
    const objects = applications.filter(({ metadata }) => metadata.ownerReferences?.[0].name === name);
    return holds('ResourcesUpToDate') && { objects };
  }
  // The controller drops empty settings of a tool, as `helm: {}`, only after its first comparison.
  const compared = live.status?.sync?.comparedTo?.source ?? {};
  if (['helm', 'kustomize', 'directory'].some((tool) => compared[tool] && !live.spec.source?.[tool]))
    return undefined;
  const error = conditionsOf(live).find(({ type }) => type.endsWith('Error'));
  if (error) return { reason: error.message };
  const objects = live.status?.reconciledAt && cluster.targetObjects(name);
  if (!objects) return undefined;
  // The controller compares such an object, and the API server then refuses it.
  const isIncomplete = objects.some(({ apiVersion, metadata }) => !apiVersion || !metadata?.name);
  return isIncomplete ? { reason: 'An object has no name or no apiVersion.' } : { objects };
}

/** Has Argo CD compare each case with the cluster. Nothing is synced. */
export async function askArgocd(cluster: ArgocdCluster, stage: Stage) {
  const { server } = cluster;
  const results = new Map<SourceCase, Result>();
  const waiting = [...stage.roots];
  const running = new Map<SourceCase, (typeof waiting)[number][1]>();
  const collect = async () => {
    const sets = await server.list(APPLICATION_SET);
    const applications = await server.list(APPLICATION);
    const { size } = running;
    for (const [given, root] of running) {
      const live = [...sets, ...applications].find(({ metadata }) => metadata.name === root.metadata.name);
      const { objects, reason } = answerOf(live, applications, cluster) ?? {};
      if (!objects && reason === undefined) continue;
      // A timeout says nothing of the source, and the controller tries again.
      if (/DeadlineExceeded|deadline exceeded|timeout after/.test(reason ?? '')) continue;
      results.set(given, { outcome: objects ? stage.outcomeOf(given, objects) : 'refused', reason });
      running.delete(given);
      await server.send('DELETE', await server.path(root));
    }
    return running.size < size;
  };
  while (waiting.length + running.size > 0) {
    for (const [given, root] of waiting.splice(0, AT_ONCE - running.size)) {
      await server.mustApply(root);
      running.set(given, root);
    }
    await until(
      `Argo CD has read one of ${[...running.values()].map(({ metadata }) => metadata.name).join()}`,
      collect,
      200,
    );
  }
  return results;
}
