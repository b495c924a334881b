import { getOwn, unique } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { standInOfSecret } from './cluster-secrets';
import { isAbout } from './clusters';
import type { ClusterQuery } from './context';
import type { NamedCluster } from './named-clusters';
import { isSelected, standInWith, variantsOf, type StandIn } from './stand-in';

const includes = (whole: StringMap, part: StringMap): boolean =>
  Object.entries(part).every(([key, value]) => getOwn(whole, key) === value);

/**
 * One file may name a cluster, and another a value of a label. Git does not say which go together, so they are paired
 * in turn. Then each cluster has all the files that it needs, and each file is read if there are enough clusters.
 */
function completed(named: readonly NamedCluster[]): StringMap[] {
  const all = unique(named.map(({ known }) => known));
  const keys = unique(all.flatMap((known) => Object.keys(known))).filter((key) => key !== 'name');
  return all.map((known, index) =>
    keys.reduce((result, key) => {
      const fits = (other: StringMap): boolean => key in other && includes({ ...other, ...result }, other);
      const others = key in result ? [] : all.filter((other) => !('name' in other) && fits(other));
      return { ...others[index % others.length], ...result };
    }, known),
  );
}

const isIdentified = ({ name, known }: StandIn, named: readonly NamedCluster[]): boolean =>
  known.name !== undefined || named.some((cluster) => cluster.known.name === name);

/** The stand-ins of one ApplicationSet. Each of its generators selects from them, as it would from real clusters. */
export class StandInChoice {
  /** The stand-ins that are not made from a Secret. Those of the base come first. */
  public readonly invented: StandIn[];
  /** The selected Secrets that hide which of the named clusters they are for. */
  public readonly unidentified = new Set<string>();
  private readonly ofSecrets: StandIn[];
  private readonly ofAllSecrets: StandIn[];
  private hasDroppedNamed = false;

  public constructor(
    private readonly inherited: readonly StandIn[],
    secrets: readonly KubeObject[],
    otherSecrets: readonly KubeObject[],
  ) {
    this.invented = [...inherited];
    this.ofSecrets = secrets.flatMap((secret) => standInOfSecret(secret) ?? []);
    this.ofAllSecrets = [
      ...this.ofSecrets,
      ...otherSecrets.flatMap((secret) => standInOfSecret(secret) ?? []),
    ];
  }

  public get all(): StandIn[] {
    return [...this.ofSecrets, ...this.invented];
  }

  /** Adds the stand-ins that a generator needs: the clusters that the repository names, and one for any other cluster. */
  public addFor({ requirements }: ClusterQuery, named: readonly NamedCluster[]): void {
    for (const standIn of this.ofSecrets)
      if (!isIdentified(standIn, named) && isSelected(standIn, requirements))
        this.unidentified.add(standIn.name);
    const shown = this.ofAllSecrets.filter(({ hasAllLabels }) => hasAllLabels);
    const areSecretsShown = isAbout(
      requirements,
      shown.map(({ known }) => known),
    );

    // A Secret that hides its name may be any of the clusters that the folders name.
    const fromFiles =
      areSecretsShown && shown.every((standIn) => isIdentified(standIn, named)) ? [] : completed(named);
    const candidates = areSecretsShown ? fromFiles.filter((known) => 'name' in known) : [...fromFiles, {}];
    for (const known of candidates.flatMap((candidate) => variantsOf(candidate, requirements))) {
      const standIn = standInWith(known, requirements);
      const standsForIt = (other: StandIn): boolean =>
        !('name' in other.known) && includes(other.known, known) && isSelected(other, requirements);
      if (!standIn || [...this.ofAllSecrets, ...this.invented].some(({ name }) => name === standIn.name))
        continue;
      // A wider selector gets no new stand-in, in which every old fault would seem to be new.
      if (!this.inherited.some(standsForIt)) this.invented.push(standIn);
    }
  }

  /** If such a Secret of the base is no longer selected, any of the named clusters may be the one that has left. */
  public dropNamedIfLeft(unidentifiedAtBase: readonly string[], queries: readonly ClusterQuery[]): void {
    const selected = queries.flatMap((query) => this.selectedBy(query)).map(({ name }) => name);
    this.hasDroppedNamed = unidentifiedAtBase.some((name) => !selected.includes(name));
  }

  public selectedBy({ requirements }: ClusterQuery): StandIn[] {
    // If a Secret shows all but the value of a label, the cluster is taken to have the value that is asked for.
    const narrowed = this.ofSecrets.map((standIn) => {
      const isHidden = (key: string): boolean => standIn.requirements.some((given) => given.key === key);
      const assumed = requirements.filter(({ key }) => isHidden(key));
      return { ...standIn, requirements: [...standIn.requirements, ...assumed] };
    });
    const selected = [...narrowed, ...(this.hasDroppedNamed ? [] : this.invented)].filter((standIn) =>
      isSelected(standIn, requirements),
    );
    return unique(selected, ({ name }) => name);
  }
}
