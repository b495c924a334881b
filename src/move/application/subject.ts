import { asLiveApplication, type LiveApplication } from '../../../core/argocd/live-application';
import { Failure } from '../../../core/errors';
import type { Cluster } from '../../../core/model/cluster';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { APPLICATION, reference } from '../../load/live/api';
import type { Situation } from '../move';
import { applicationReference } from '../situation';

export interface Names {
  readonly from: string;
  readonly to: string;
}

/** The Application that is renamed, in Git and in the cluster. The names include the cluster's prefix. */
export interface Subject extends Situation, Names {
  /** As the working tree has it, under either name. */
  readonly application: ApplicationResource;
  /** The namespace of the Application itself. */
  readonly namespace: string;
  readonly liveOld?: LiveApplication;
  readonly liveNew?: LiveApplication;
}

/** Whether Stowage generates it. Its name is then the cluster's prefix followed by the name of a component. */
export const isNamedByStowage = ({ stableKey }: Resource): boolean => stableKey !== undefined;

export const prefixOf = (application: Resource, { facts }: Cluster): string =>
  isNamedByStowage(application) ? facts.argocd.namePrefix : '';

/** The Applications that sync to a cluster under this name, with or without the cluster's prefix. */
export function applicationsNamed(cluster: Cluster, name: string): ApplicationResource[] {
  return cluster.applications.filter(
    (application) =>
      application.cluster === cluster.facts.name &&
      [name, prefixOf(application, cluster) + name].includes(application.name),
  );
}

export function objectsOf(application: Resource, { resources }: Cluster): Resource[] {
  return resources.filter(({ owner }) => owner?.object === application.object);
}

export async function findSubject(situation: Situation, names: Names): Promise<Subject> {
  const { desired, home, live } = situation;
  const underOldName = applicationsNamed(desired, names.from);
  const candidates = underOldName.length > 0 ? underOldName : applicationsNamed(desired, names.to);
  const [application, namesake] = candidates;
  if (!application) {
    const known = desired.applications.map(({ name }) => name);
    throw new Failure(`The repository has no Application ${names.from}.`, suggestion(names.from, known));
  }
  if (namesake) {
    const files = listed(candidates.map((candidate) => candidate.locate([]).file ?? candidate.name));
    const hint = 'Give only the roots that lead to one of them, with --root.';
    throw new Failure(`Several Applications are named ${application.name}, in ${files}.`, hint);
  }
  const prefix = prefixOf(application, desired);
  const inFull = (name: string): string => (name.startsWith(prefix) ? name : prefix + name);
  const [from, to] =
    underOldName.length > 0 ? [application.name, inFull(names.to)] : [inFull(names.from), application.name];
  if (from === to) throw new Failure(`The name is ${from} already.`, 'Give --to the new name.');
  const { namespace = '' } = applicationReference(application, home).metadata;
  const [liveOld, liveNew] = await Promise.all(
    [from, to].map(async (name) => {
      const object = await live.argocd.get(reference(APPLICATION, name, namespace));
      return object && asLiveApplication(object);
    }),
  );
  return { ...situation, from, to, application, namespace, liveOld, liveNew };
}
