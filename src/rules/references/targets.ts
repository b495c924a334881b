import { STAND_IN } from '../../../core/argocd/stand-in';
import { cached, groupBy } from '../../../core/data';
import { isGlob, matchesGlob } from '../../../core/glob';
import type { Cluster } from '../../../core/model/cluster';
import { PLACEHOLDER } from '../../../core/model/placeholders';
import { RANDOM, type Resource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { asksForCopies, objectsProvidedBy } from '../../../systems';
import type { Reference, ReferenceKind, Target } from './reference';

const CLUSTER_SCOPED = ['Namespace', 'PersistentVolume', 'StorageClass'];

/** Whether a plugin, a driver or a render fills in a part of the name. */
const isUnknown = (name: string): boolean =>
  PLACEHOLDER.test(name) || name.includes(RANDOM) || name.includes(STAND_IN);

export function targetsProvidedBy(provider: Resource): (Target & { readonly kind: string })[] {
  return objectsProvidedBy(provider.object).map((made) => {
    const isCopied = made.kind === 'Secret' && asksForCopies(provider.object);
    const namespace = made.namespace ?? provider.namespace ?? '*';
    const name = provider.kind === 'StatefulSet' ? made.name.replace(/-\d+$/, '-[0-9]*') : made.name;
    return {
      ...made,
      provider,
      name: isUnknown(name) ? '*' : name,
      namespace: CLUSTER_SCOPED.includes(made.kind)
        ? undefined
        : isCopied || isUnknown(namespace)
          ? '*'
          : namespace,
    };
  });
}

const providedIn = once(({ resources }: Cluster) =>
  groupBy(resources.flatMap(targetsProvidedBy), ({ kind }) => kind),
);

export const keyOf = ({ namespace, name }: Reference | Target): string => `${namespace ?? ''}/${name}`;

export const isInNamespace = (target: Target, namespace: string | undefined): boolean =>
  target.namespace === '*' || target.namespace === namespace;

/** The references of one kind in a cluster, and what they can lead to. */
class Links {
  public readonly references: readonly Reference[];
  public readonly targets: readonly Target[];
  /** The references that lead to nothing. */
  public readonly dangling: readonly Reference[];
  private readonly byKey: ReadonlyMap<string, readonly Target[]>;
  private readonly patterns: readonly Target[];

  public constructor(kind: ReferenceKind, cluster: Cluster) {
    this.references = kind
      .references(cluster)
      .filter(({ name, namespace }) => name && namespace !== '' && !isUnknown(`${namespace}/${name}`));
    this.targets = [...(providedIn(cluster).get(kind.kind) ?? []), ...(kind.moreTargets?.(cluster) ?? [])];
    this.byKey = groupBy(this.targets, keyOf);
    this.patterns = this.targets.filter((target) => isGlob(keyOf(target)));
    this.dangling = this.references.filter(
      (reference) => !this.targetOf(reference) && !kind.mayBeMade?.(reference, cluster),
    );
  }

  public targetOf(reference: Reference): Target | undefined {
    return (
      this.byKey.get(keyOf(reference))?.[0] ??
      this.patterns.find(
        (target) => isInNamespace(target, reference.namespace) && matchesGlob(target.name, reference.name),
      )
    );
  }

  public isUsed(target: Target): boolean {
    return this.references.some(
      ({ name, namespace }) => name === target.name && isInNamespace(target, namespace),
    );
  }
}

const linksByKind = once<Cluster, Map<ReferenceKind, Links>>(() => new Map());

export const linksOf = (kind: ReferenceKind, cluster: Cluster): Links =>
  cached(linksByKind(cluster), kind, () => new Links(kind, cluster));
