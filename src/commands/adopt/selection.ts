import type { Application } from '../../../core/argocd/application';
import { canonical, groupBy, own, unique } from '../../../core/data';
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
  own(READ_KINDS, groupKindOf(object).group)?.includes(kind) ?? false;

const isStorage = (one: Resource): boolean => isApplication(one) || isClass(one);

/** The objects that nothing has spoken against so far, and the findings for the others. */
export class Candidates {
  public readonly findings: Finding[] = [];

  public constructor(public resources: readonly Resource[]) {}

  public exclude(objection: (one: Resource) => Finding | readonly Finding[] | false | undefined): void {
    this.resources = this.resources.filter((one) => {
      const found = [objection(one) || []].flat();
      this.findings.push(...found);
      return found.length === 0;
    });
  }
}

/** Of equal copies one is enough. Between different ones, nothing says which runs. */
function excludeCopies(candidates: Candidates, input: Input): void {
  const copies = groupBy(candidates.resources, ({ target }) => target);
  const formOf = (one: Resource): string =>
    canonical([effectiveForm(one, input.releaseOf(one)).essential, isProject(one) && rightsOf(one)]);
  candidates.resources = Array.from(copies.values(), ([first]) => first);
  candidates.exclude((first) => {
    const all = copies.get(first.target) ?? [];
    if (all.length === 1 || unique(all, formOf).length === 1) return undefined;
    const places = all.map((one) => one.locate([])).map(({ file, line }) => `${file}:${line}`);
    const hint = 'Name only the one that runs, or pipe in what Kustomize builds.';
    return cannotAdopt(first, `comes in ${places.length} forms that differ: ${listed(places)}.`, hint);
  });
}

/** Throws a Failure when the input is for several clusters. */
export function select(input: Input, options: AdoptOptions): Selection {
  const { written, facts } = input.cluster;
  const candidates = new Candidates(written.filter((one) => isRead(one) && !input.isStowages(one)));
  candidates.findings.push(...otherKinds(written.filter((one) => !isRead(one))));
  candidates.exclude((one) => flagObjection(one, options));
  candidates.exclude((one) => applicationObjection(one, input));

  const deployedBy = (one: Resource): ApplicationResource[] =>
    isApplication(one) ? [one] : input.applicationsSyncing(one).filter((owner) => !input.isStowages(owner));
  const deploying = new Set(candidates.resources.filter(isStorage).flatMap(deployedBy));
  const { key, placement, stowageApplications } = chooseCluster([...deploying], input, options.destination);
  const isHere = ({ destination }: Application): boolean => clusterKey(destination) === key;
  candidates.exclude((one) => {
    const owners = key === undefined || isProject(one) ? [] : deployedBy(one);
    return owners.length > 0 && !owners.some(isHere) && leave(one, `is for another cluster than ${key}.`);
  });
  candidates.exclude((one) => isApplication(one) && namingObjection(one, placement));
  excludeCopies(candidates, input);
  const releasesHere = input.cluster.releases.filter(({ application }) => isHere(application));
  candidates.exclude((one) => ownerObjection(one, releasesHere, input.folderOf(one)));
  candidates.exclude((one) => isClass(one) && classObjection(one, facts));
  candidates.exclude((one) => isStorage(one) && secretObjections(one, input));

  const ofOtherClusters = input.stowageApplications
    .filter(({ prefix }) => prefix !== stowageApplications[0]?.prefix)
    .map((one) => leave(one, 'belongs to another cluster of Stowage.'));
  const releases = candidates.resources.flatMap((one) => input.releaseOf(one) ?? []);
  return {
    input,
    facts: observedFacts(input, releases, placement),
    provisioners: options.provisioner ?? [],
    stowageApplications,
    releases,
    others: candidates.resources.filter((one) => !isApplication(one)),
    findings: [...candidates.findings, ...ofOtherClusters],
  };
}
