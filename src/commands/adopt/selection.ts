import type { Application } from '../../../core/argocd/application';
import { canonical, groupBy, getOwn, unique } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import {
  isApplication,
  isClass,
  isProject,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { chooseCluster, clusterKey, observedFacts } from './cluster-facts';
import { effectiveForm, rightsOf } from './effective-form';
import type { Input, StowageApplication } from './input';
import { cannotAdopt, leave, otherKinds } from './left-behind';
import {
  applicationObjection,
  classObjection,
  flagObjection,
  namingObjection,
  ownerObjection,
  secretObjections,
} from './objections';
import type { AdoptOptions } from './options';

/** The part of the input that may go into the cluster file. The proof has the last word. */
export interface Selection {
  readonly input: Input;
  /** Those of the flags and the repository's defaults, corrected by what the input shows. */
  readonly facts: ClusterFacts;
  /** `PROVISIONER=APPLICATION`. */
  readonly provisioners: readonly string[];
  readonly stowageApplications: readonly StowageApplication[];
  readonly releases: readonly Release[];
  /** Projects, classes and namespaces. */
  readonly others: readonly Resource[];
  /** Why the rest stays out. */
  readonly findings: readonly Finding[];
}

const READ_KINDS = {
  '': ['Namespace'],
  'argoproj.io': ['Application', 'ApplicationSet', 'AppProject'],
  'storage.k8s.io': ['StorageClass'],
  'snapshot.storage.k8s.io': ['VolumeSnapshotClass'],
};

const isRead = ({ object, kind }: Resource): boolean =>
  getOwn(READ_KINDS, groupKindOf(object).group)?.includes(kind) ?? false;

const isStorage = (resource: Resource): boolean => isApplication(resource) || isClass(resource);

/** The objects that nothing has spoken against so far, and the findings for the others. */
export class Candidates {
  public readonly findings: Finding[] = [];

  public constructor(public resources: readonly Resource[]) {}

  public exclude(objection: (resource: Resource) => Finding | readonly Finding[] | false | undefined): void {
    this.resources = this.resources.filter((resource) => {
      const found = [objection(resource) || []].flat();
      this.findings.push(...found);
      return found.length === 0;
    });
  }
}

/** Of equal copies one is enough. Between different ones, nothing says which runs. */
function excludeCopies(candidates: Candidates, input: Input): void {
  const copies = groupBy(candidates.resources, ({ target }) => target);
  const formOf = (resource: Resource): string =>
    canonical([
      effectiveForm(resource, input.releaseOf(resource)).essential,
      isProject(resource) && rightsOf(resource),
    ]);
  candidates.resources = Array.from(copies.values(), ([first]) => first);
  candidates.exclude((first) => {
    const all = copies.get(first.target) ?? [];
    if (all.length === 1 || unique(all, formOf).length === 1) return undefined;
    const places = all.map((resource) => resource.locate([])).map(({ file, line }) => `${file}:${line}`);
    const hint = 'Name only the one that runs, or pipe in what Kustomize builds.';
    return cannotAdopt(first, `comes in ${places.length} forms that differ: ${listed(places)}.`, hint);
  });
}

/** Throws a Failure when the input is for several clusters. */
export function select(input: Input, facts: ClusterFacts, options: AdoptOptions): Selection {
  const written = input.resources;
  const candidates = new Candidates(
    written.filter((resource) => isRead(resource) && !input.belongsToStowage(resource)),
  );
  candidates.findings.push(...otherKinds(written.filter((resource) => !isRead(resource))));
  candidates.exclude((candidate) => flagObjection(candidate, options));
  candidates.exclude((candidate) => applicationObjection(candidate, input));

  const deployedBy = (resource: Resource): ApplicationResource[] =>
    isApplication(resource)
      ? [resource]
      : input.applicationsSyncing(resource).filter((owner) => !input.belongsToStowage(owner));
  const deploying = new Set(candidates.resources.filter(isStorage).flatMap(deployedBy));
  const { key, placement, stowageApplications } = chooseCluster(
    [...deploying],
    input,
    facts,
    options.destination,
  );
  const isHere = ({ destination }: Application): boolean => clusterKey(destination) === key;
  candidates.exclude((candidate) => {
    const owners = key === undefined || isProject(candidate) ? [] : deployedBy(candidate);
    return (
      owners.length > 0 && !owners.some(isHere) && leave(candidate, `is for another cluster than ${key}.`)
    );
  });
  candidates.exclude((candidate) => isApplication(candidate) && namingObjection(candidate, placement));
  excludeCopies(candidates, input);
  const releasesHere = input.releases.filter(({ application }) => isHere(application));
  candidates.exclude((candidate) => ownerObjection(candidate, releasesHere, input));
  candidates.exclude((candidate) => isClass(candidate) && classObjection(candidate, facts));
  candidates.exclude((candidate) => isStorage(candidate) && secretObjections(candidate, input, facts));

  const ofOtherClusters = input.stowageApplications
    .filter(({ prefix }) => prefix !== stowageApplications[0]?.prefix)
    .map((stowageApplication) => leave(stowageApplication, 'belongs to another cluster of Stowage.'));
  const releases = candidates.resources.flatMap((resource) => input.releaseOf(resource) ?? []);
  return {
    input,
    facts: observedFacts(input, facts, releases, placement),
    provisioners: options.provisioner ?? [],
    stowageApplications,
    releases,
    others: candidates.resources.filter((resource) => !isApplication(resource)),
    findings: unique([...candidates.findings, ...ofOtherClusters]),
  };
}
