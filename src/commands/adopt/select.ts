import { canonical, groupBy, unique } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isApplication, isClass, isProject, type Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { effectiveForm, rightsOf } from './effective-form';
import { checkApplication, checkClass, checkName, checkOwner, checkSecrets, checkSet } from './exclusions';
import { cannotAdopt, leave } from './findings';
import type { Input } from './input';
import type { AdoptOptions } from './options';
import { chooseCluster, observedFacts } from './placement';

/** The part of the input that may go into the cluster file. The proof can still rule some of it out. */
export interface Selection extends Pick<Input, 'stowageApplications'> {
  readonly input: Input;
  readonly facts: ClusterFacts;

  readonly releases: readonly Release[];
  /** The projects, classes and namespaces. */
  readonly others: readonly Resource[];
  /** The reasons why the rest of the input is not adopted. */
  readonly findings: readonly Finding[];
}

const ADOPTABLE_KINDS =
  /^(\/Namespace|argoproj\.io\/(Application(Set)?|AppProject)|storage\.k8s\.io\/StorageClass|snapshot\.storage\.k8s\.io\/VolumeSnapshotClass)$/;

export const hasAdoptableKind = ({ object, kind }: Resource): boolean =>
  ADOPTABLE_KINDS.test(`${groupKindOf(object).group}/${kind}`);

const isStorage = (resource: Resource): boolean => isApplication(resource) || isClass(resource);

/** The objects that no check has excluded so far, and the findings for the excluded objects. */
export class Candidates {
  public readonly findings: Finding[] = [];

  public constructor(public resources: readonly Resource[]) {}

  public exclude(check: (resource: Resource) => Finding | readonly Finding[] | false | undefined): void {
    this.resources = this.resources.filter((resource) => {
      const findings = [check(resource) || []].flat();
      this.findings.push(...findings);
      return findings.length === 0;
    });
  }
}

/** Keeps one of several equal copies. When the copies differ, nothing says which copy runs, so none is kept. */
function excludeCopies(candidates: Candidates, input: Input): void {
  const byTarget = groupBy(candidates.resources, ({ target }) => target);
  const formOf = (copy: Resource): string =>
    canonical([effectiveForm(copy, input.releaseOf(copy)).essential, isProject(copy) && rightsOf(copy)]);
  candidates.resources = Array.from(byTarget.values(), ([first]) => first);
  candidates.exclude((first) => {
    const copies = byTarget.get(first.target) ?? [];
    if (copies.length === 1 || unique(copies, formOf).length === 1) return undefined;
    const places = copies.map((copy) => copy.locate([])).map(({ file, line }) => `${file}:${line}`);
    const hint = 'Pass only the copy that runs, or pipe in what Kustomize builds.';
    return cannotAdopt(first, `comes in ${places.length} forms that differ: ${listed(places)}.`, hint);
  });
}

function checkFlags(resource: Resource, { only, skip = [] }: AdoptOptions): Finding | undefined {
  const { kind, name, target } = resource;
  if (skip.some((glob) => matchesGlob(glob, target))) return leave(resource, 'is named by --skip.');
  const isUnwanted = kind.startsWith('Application') && only?.every((glob) => !matchesGlob(glob, name));
  return isUnwanted ? leave(resource, 'is not named by --only.') : undefined;
}

/** Throws a Failure when the input is for several clusters. */
export function select(input: Input): Selection {
  const adoptable = input.resources.filter(hasAdoptableKind);
  const candidates = new Candidates(adoptable.filter((resource) => !input.belongsToStowage(resource)));
  candidates.exclude((resource) => checkFlags(resource, input.options));
  candidates.exclude((resource) => resource.kind === 'ApplicationSet' && checkSet(resource, input));
  candidates.exclude((resource) => isApplication(resource) && checkApplication(resource, input));

  const deploying = candidates.resources.filter(isStorage).flatMap((resource) => input.deployersOf(resource));
  const { key, isHere, placement, stowageApplications } = chooseCluster([...new Set(deploying)], input);

  candidates.exclude((resource) => {
    const owners = key === undefined || isProject(resource) ? [] : input.deployersOf(resource);
    const isElsewhere = owners.length > 0 && !owners.some(isHere);
    return isElsewhere && leave(resource, `is for another cluster than ${key}.`);
  });
  candidates.exclude((resource) => isApplication(resource) && checkName(resource, placement));
  excludeCopies(candidates, input);
  const releasesHere = input.releases.filter(({ application }) => isHere(application));
  candidates.exclude((resource) => checkOwner(resource, releasesHere, input));
  candidates.exclude((resource) => isClass(resource) && checkClass(resource, input));
  candidates.exclude((resource) => isStorage(resource) && checkSecrets(resource, input.releaseOf(resource)));

  const ofOtherClusters = input.stowageApplications
    .filter(({ prefix }) => prefix !== stowageApplications[0]?.prefix)
    .map((application) => leave(application, 'belongs to another cluster of Stowage.'));
  const releases = candidates.resources.flatMap((resource) => input.releaseOf(resource) ?? []);
  return {
    input,
    facts: observedFacts(input, releases, placement),

    stowageApplications,
    releases,
    others: candidates.resources.filter((resource) => !isApplication(resource)),
    // A manifest that several Applications sync is a candidate once for each of them.
    findings: unique([...candidates.findings, ...ofOtherClusters]),
  };
}
