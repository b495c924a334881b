import { asApplication } from '../../../core/argocd/application';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { matchesGlob } from '../../../core/glob';
import { needsOf } from '../../../core/kubernetes/needs';
import type { Cluster } from '../../../core/model/cluster';
import { isWorkload, type ApplicationResource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { objectsProvidedBy } from '../../../systems';
import type { Move, Situation } from '../move';
import { applicationReference } from '../situation';
import { dropOldDestination, namespaceChanges, namespaceInGit, refuseByProject } from './namespace-changes';
import {
  adoptRebindings,
  namespaceOfClaims,
  objectsOf,
  startRebindings,
  type NamespaceChange,
} from './namespace-claims';
import { rebindingMove } from './plan';
import { claimInGit, liveVolumes, notedRebindings, type Route } from './rebinding';
import { UNDO_THE_EDIT } from './refusals';

/** If an Application syncs to a remote cluster, that cluster's model has it only as the owner of its objects. */
function applicationIn(cluster: Cluster, name: string): ApplicationResource | undefined {
  return cluster.resources.find(({ owner }) => owner?.name === name)?.owner;
}

/** What the pods need of their namespace, and Git does not provide. */
function needsOutsideGit(desired: Cluster, application: ApplicationResource): string[] {
  const objects = objectsOf(desired, application);
  const provided = objects.flatMap((resource) => [resource, ...objectsProvidedBy(resource.object)]);
  const needs = objects.filter(isWorkload).flatMap(needsOf);
  return unique(
    needs
      .filter(({ kind }) => ['Secret', 'ConfigMap', 'ServiceAccount'].includes(kind))
      .filter(
        (need) => !provided.some(({ kind, name }) => kind === need.kind && matchesGlob(name, need.name)),
      )
      .map(({ kind, name }) => `${kind}/${name}`),
  );
}

async function refuseUnmergedDestination(
  { home, live }: Situation,
  { application, to }: NamespaceChange,
): Promise<void> {
  const object = await live.argocd.get(applicationReference(application, home));
  if (object && application.destinationNamespace === to && asApplication(object).destinationNamespace !== to)
    throw new Failure(
      `The working tree has ${application.target} in the namespace ${to} already, and the move has not begun.`,
      UNDO_THE_EDIT,
    );
}

async function routeOf(situation: Situation, command: string, name: string, to: string): Promise<Route> {
  const { desired, live } = situation;
  const application = applicationIn(desired, name);
  if (!application)
    throw new Failure(
      `Git has no Application ${name} with objects in this cluster.`,
      suggestion(name, unique(desired.resources.flatMap(({ owner }) => owner?.name ?? []))),
    );
  const volumes = await liveVolumes(live.destination);
  const noted = notedRebindings(volumes, command);
  const current = namespaceOfClaims(desired, application, to);
  const isSwitched = current === to || noted.some((rebinding) => claimInGit(desired, rebinding.to));
  const start = { command, application, from: noted[0]?.from.namespace ?? current, to };
  if (!isSwitched) await refuseByProject(situation, start);
  if (isSwitched && noted.length === 0) await refuseUnmergedDestination(situation, start);
  const unnoted = isSwitched
    ? await adoptRebindings(situation, start, volumes)
    : await startRebindings(situation, start, noted);
  const rebindings = [...noted, ...unnoted];
  const from = rebindings[0]?.from.namespace ?? to;
  const oldNamespace = namespaceInGit(desired, from);
  // A kustomization or a cluster file may replace the Namespace by itself.
  const mayLeave = application.component !== undefined || oldNamespace?.owner?.object === application.object;
  const claimNames = rebindings.map((rebinding) => rebinding.from.name);
  const needs = listed(needsOutsideGit(desired, application));
  return {
    rebindings,
    isSwitched,
    leaving: [
      ...rebindings.flatMap((each) => claimInGit(desired, each.from) ?? []),
      ...(oldNamespace && mayLeave ? [oldNamespace] : []),
    ],
    changes: from === to ? [] : await namespaceChanges(situation, { ...start, from }, claimNames),
    cleanup: dropOldDestination(situation, { ...start, from }),
    switchTitle: `Move the Application's objects to the namespace ${to}, and give each claim the name of its volume.`,
    beforeStart:
      needs &&
      `Before that merge, create in ${to} what the pods need and this Application does not bring: ${needs}.`,
    afterwards: [
      `What is not in Git has stayed in the namespace ${from}, such as Secrets, snapshots and the records of backups. Services now have ${to} in their DNS names.`,
      ...(oldNamespace ? [] : [`Once nothing in it is needed, run \`kubectl delete namespace ${from}\`.`]),
    ],
  };
}

/** Moves an Application to another namespace. Its claims keep their volumes, so nothing is copied. */
export function changeNamespace(name: string, namespace: string): Move {
  const command = `stowage move Application/${name} --namespace ${namespace}`;
  return rebindingMove({
    command,
    title: `Move the Application ${name} to the namespace ${namespace}`,
    concerns: (cluster) => applicationIn(cluster, name) !== undefined,
    routeOf: (situation) => routeOf(situation, command, name, namespace),
  });
}
