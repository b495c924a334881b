import { sameData } from '../../../core/data';
import {
  fileSubject,
  isFinding,
  unchecked,
  type Finding,
  type Location,
  type Unchecked,
} from '../../../core/finding';
import { isProject, type Resource } from '../../../core/model/resource';
import { isJudgedKind, obstacleOf } from '../manifests/clusters';
import { probableClusters } from '../manifests/grouping';
import type { ApplicationNode } from './application-node';
import { isClusterSecret } from './cluster-secrets';
import { isBranching, type ApplicationLoader } from './application-loader';
import { ArgocdInstance } from './argocd-instance';
import { unreadOfFlux } from './other-tools';
import type { Roots } from './roots';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { Checkout } from '../manifests/checkout';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import { hasKustomization } from '../kustomize/kustomizer';
import { pathIn } from '../manifests/source-files';

/** What one revision of a repository holds, from the roots on. */
export interface ApplicationGraph {
  readonly instances: readonly ArgocdInstance[];
  /** What the input has, and no model: patches, templates, and kinds that are not judged by themselves. */
  readonly outside: readonly Resource[];
  /** Of the input's files that no Application reads. */
  readonly findings: readonly Finding[];
  readonly skipped: readonly Unchecked[];
  /** Those of both that may be meant as roots, for a change that touches them. */
  readonly unusable: readonly UncheckedInput[];
}

const NOT_SYNCED = 'No Application syncs this file.';

/** A name that Kubernetes refuses is there to be replaced, if a kustomization lies beside or above it. */
function placeholderOf(resource: Resource, { tree, surroundings }: ApplicationLoader): string | undefined {
  const { file } = resource.locate([]);
  if (file === undefined || NAME_FORMS.object.test(resource.name)) return undefined;
  const folder = pathIn(surroundings.repositories.checkout.pathOf(file), '..');
  return [folder, pathIn(folder, '..')].some((path) => hasKustomization(tree, path))
    ? `The name of ${resource.target} seems to be replaced by Kustomize. Name what builds it.`
    : undefined;
}

function unreadOfFile(one: Finding | Unchecked, checkout: Checkout): UncheckedInput {
  const { file = '', line } = one;
  const reason = isFinding(one) ? one.message : one.reason;
  return { subject: fileSubject(file, '', line), reason, reads: (path) => path === checkout.pathOf(file) };
}

const isMadeBy = (parents: readonly ApplicationNode[], { key, resource }: ApplicationNode): boolean =>
  parents.some(({ children }) =>
    children.some(
      (child) => child.key === key && child.resource.locate([]).file === resource.locate([]).file,
    ),
  );

/** An Application of the input whose file another one reads is not a root. Of two that read each other's, the one that reads more is. */
function trueRoots(
  candidates: readonly ApplicationNode[],
  isReadBy: (branch: ApplicationNode, place: Location) => boolean,
): ApplicationNode[] {
  const covers = new Map(
    candidates.map((root) => {
      const others = candidates.filter((candidate) => candidate !== root);
      const readBy = (readers: readonly ApplicationNode[]): ApplicationNode[] =>
        others.filter(
          (node) =>
            readers.some(
              (reader) => reader.uncheckedInputs.length === 0 && isReadBy(reader, node.resource.locate([])),
            ) || isMadeBy(readers, node),
        );
      return [root, { all: readBy(root.all), direct: readBy([root]).length }];
    }),
  );
  const weigh = (root: ApplicationNode): number =>
    (covers.get(root)?.all.length ?? 0) * candidates.length + (covers.get(root)?.direct ?? 0);
  const covered = new Set<ApplicationNode>();
  for (const root of candidates.toSorted((a, b) => weigh(b) - weigh(a)))
    if (!covered.has(root)) for (const node of covers.get(root)?.all ?? []) covered.add(node);
  return candidates.filter((candidate) => !covered.has(candidate));
}

/** Roots that make different Applications of one name belong to different Argo CDs. */
function withoutClashes(roots: readonly ApplicationNode[]): ApplicationNode[][] {
  const clash = (a: ApplicationNode, b: ApplicationNode): boolean =>
    [...b.tree].some(([key, node]) => {
      const twin = a.tree.get(key);
      return twin && (node !== b || twin !== a) && !sameData(twin.resource.object, node.resource.object);
    });
  const groups: ApplicationNode[][] = [[]];
  for (const root of roots) {
    const group = groups.find((members) => !members.some((member) => clash(member, root)));
    if (group) group.push(root);
    else groups.push([root]);
  }
  return groups;
}

/** Follows the roots as far as it takes to know every Application. */
export async function discoverApplications(
  roots: Roots,
  follower: ApplicationLoader,
  named: readonly string[],
): Promise<ApplicationGraph> {
  const { checkout } = follower.surroundings.repositories;
  const given = roots.resources.map((resource) => ({ ...resource, hasUnseenOwner: true }));
  const obstacle = (resource: Resource): string | undefined =>
    obstacleOf(resource) ?? placeholderOf(resource, follower);
  const whole = given.filter((one) => isJudgedKind(one) && obstacle(one) === undefined);
  follower.clusterSecrets.push(...given.filter(isClusterSecret));
  const candidates: ApplicationNode[] = [];
  for (const one of whole.filter(isBranching)) candidates.push(await follower.add(one));
  await follower.grow(candidates, () => false);

  const isReadBy = (branch: ApplicationNode, { file }: Location): boolean =>
    file !== undefined && !branch.isSet && branch.reads(checkout.pathOf(file));
  const kept = trueRoots(candidates, isReadBy);
  const readers = kept.flatMap((root) => root.all);
  const isLeft = (place: Location): boolean => !readers.some((reader) => isReadBy(reader, place));
  const left = given
    .filter((one) => !isBranching(one) || !whole.includes(one))
    .filter((one) => isLeft(one.locate([])));
  // Where Applications read this checkout, what none of them reads is not in the cluster. Projects are applied by hand.
  const isFollowed = readers.some(({ sources }) => sources.some((part) => part.folder !== undefined));
  const isApplied = (resource: Resource): boolean =>
    !isFollowed || isProject(resource) || named.includes(resource.locate([]).file ?? '');
  const loose = left.filter((one) => whole.includes(one) && isApplied(one));

  const byResource = new Map(kept.map((root) => [root.resource, root]));
  const unread = [...(roots.unread ?? []), ...left.flatMap((one) => unreadOfFlux(one, checkout))];
  const unusable = [...roots.findings, ...roots.skipped]
    .filter(isLeft)
    .map((one) => unreadOfFile(one, checkout));
  const patches = left
    .filter((one) => isBranching(one) && !whole.includes(one))
    .map((one) => unreadOfFile(unchecked(one, obstacle(one) ?? ''), checkout));
  const groups = probableClusters([...byResource.keys(), ...loose]).flatMap((group) =>
    withoutClashes(group.flatMap((resource) => byResource.get(resource) ?? [])).map((members, index) => ({
      members,
      others: group.filter((resource) => !byResource.has(resource) && (index === 0 || isProject(resource))),
    })),
  );
  return {
    instances: (groups.length > 0 ? groups : [{ members: [], others: [] }]).map(
      ({ members, others }, index) => new ArgocdInstance(members, others, index === 0 ? unread : []),
    ),
    outside: left.filter((one) => !whole.includes(one) && (isApplied(one) || isBranching(one))),
    unusable: [...unusable, ...patches],
    findings: roots.findings.filter(isLeft),
    skipped: [
      ...roots.skipped.filter(isLeft),
      ...left
        .filter(isJudgedKind)
        .flatMap((one) => (loose.includes(one) ? [] : unchecked(one, obstacle(one) ?? NOT_SYNCED))),
    ],
  };
}
