import { posix } from 'node:path';
import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { isArgocdObject } from '../../../core/argocd/application';
import { syncOptionsOf } from '../../../core/argocd/names';
import { groupBy, withValue } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { identityOf, type Pair } from '../../../core/fate/transition';
import type { Unchecked } from '../../../core/finding';
import { Cluster } from '../../../core/model/cluster';
import { Comparison } from '../../../core/model/comparison';
import type { ClusterFacts } from '../../../core/model/facts';
import { isCrd, isWorkload, type Resource } from '../../../core/model/resource';
import type { Risk } from '../../../core/model/rule';
import type { ChangedFile, UncheckedInput } from '../../../core/model/unchecked-input';
import { dataAtRiskOf, severityOfLoss } from './data-at-risk';
import { objectRemoved } from './lost-objects';

/** An object of a manifest in `dist/` that no generated Application syncs. */
export interface OwnObject extends Resource {
  readonly file: string;
  /** False if it sets no namespace, and Git does not show which one it is applied to. */
  readonly hasKnownNamespace: boolean;
}

/** The hand-written manifests in `dist/` at one revision. */
export interface OwnManifests {
  readonly objects: readonly OwnObject[];
  /** The hand-written Applications and sets that may sync them, and those of them that read generated files. */
  readonly applications: readonly Resource[];
  readonly recursing: readonly Resource[];
  readonly unreadable: readonly UncheckedInput[];
}

/** An object of the base that a generated cluster has too. `generated.before` is set if it had it at the base. */
export interface HandedOver {
  readonly old: OwnObject;
  readonly generated: Pair<Resource> & { readonly after: Resource };
}

const KEEP_NAME =
  'Keep its name and its namespace. `cluster.addChart(chart)` does that for a chart, and nesting the chart in a Cluster does not.';

const inNamespace = (resource: OwnObject, namespace?: string): OwnObject =>
  namespace ? { ...resource, object: withValue(resource.object, 'metadata.namespace', namespace) } : resource;

const describe = ({ target, namespace }: Resource): string =>
  namespace ? `${target} in ${namespace}` : target;

const holdsOwnData = (resource: Resource): boolean =>
  resource.kind !== 'Namespace' && !isCrd(resource) && dataAtRiskOf(resource)?.holdsData === true;

/** What becomes of the objects in the user's own manifests: they stay, leave Git, or go to a generated Application. */
export class Handover {
  public readonly handedOver: readonly HandedOver[];
  /** The objects that remain in an own manifest that is still synced, by their identity. */
  public readonly remaining: ReadonlySet<string>;
  /** The objects that a generated cluster takes over or seems to replace. */
  public readonly targets: ReadonlySet<string>;
  /** It has the generated copy of an object as the next version of the old copy, and leaves out the change of owner. */
  public readonly comparison: Comparison;
  private readonly before: Cluster;
  private readonly after: Cluster;
  /** The old Applications with the new files. Argo CD may sync those before an Application is changed or deleted. */
  private readonly interim: Cluster;
  private readonly added: readonly Resource[];

  public constructor(
    public readonly sides: Required<Pair<OwnManifests>>,
    generatedPairs: readonly Pair<Resource>[],
    private readonly facts: ClusterFacts,
    changedFiles: readonly ChangedFile[],
  ) {
    const pairs = generatedPairs.flatMap(({ before, after }) => (after ? { before, after } : []));
    // If several clusters have an object, the one that has just got it counts.
    pairs.sort((a, b) => Number(a.before !== undefined) - Number(b.before !== undefined));
    const byIdentity = groupBy(pairs, ({ after }) => identityOf(after));
    const byTarget = groupBy(pairs, ({ after }) => after.target);
    const placed = ({ objects }: OwnManifests): OwnObject[] =>
      objects.map((resource) =>
        resource.hasKnownNamespace
          ? resource
          : inNamespace(resource, byTarget.get(resource.target)?.[0].after.namespace),
      );

    const ownerAtBase = new Map(sides.before.objects.map(({ file, owner }) => [file, owner]));
    const inFiles = placed(sides.after);
    // A file that has lost its Application is no longer synced.
    const synced = inFiles.filter(({ file, owner }) => owner ?? !ownerAtBase.get(file));
    this.before = this.clusterOf(sides.before, placed(sides.before));
    this.after = this.clusterOf(sides.after, synced);
    this.interim = this.clusterOf(
      sides.before,
      inFiles.map((resource) => ({ ...resource, owner: ownerAtBase.get(resource.file) ?? resource.owner })),
    );
    this.remaining = new Set(this.after.written.map(identityOf));

    const oldObjects = this.before.written.filter(
      (resource): resource is OwnObject => 'file' in resource && !isArgocdObject(resource.object),
    );
    this.handedOver = oldObjects.flatMap((old) => {
      const [generated] = byIdentity.get(identityOf(old)) ?? [];
      return generated ? { old, generated } : [];
    });
    const taken = new Set(this.handedOver.map(({ old }) => identityOf(old)));
    const isLeft = (resource: Resource): boolean => !taken.has(identityOf(resource));
    this.added = pairs.flatMap(({ before, after }) => (before || !isLeft(after) ? [] : after));
    this.targets = new Set(
      oldObjects.filter((old) => !isLeft(old) || this.successorOf(old)).map(({ target }) => target),
    );

    // What a generated cluster has had since an earlier change is judged there.
    const newlyTaken = this.handedOver.filter(({ generated }) => !generated.before);
    const oldCopies = newlyTaken.map(({ old }) => ({ ...inNamespace(old, old.namespace), owner: undefined }));
    const newCopies = newlyTaken.map(({ generated }) => generated.after);
    const context = this.added.filter((resource) => holdsOwnData(resource) || isWorkload(resource));
    this.comparison = new Comparison(
      this.before.with({ written: [...this.before.written.filter(isLeft), ...oldCopies] }),
      this.after.with({ written: [...this.after.written.filter(isLeft), ...newCopies, ...context] }),
      changedFiles,
    );
  }

  /** The risks of `object-removed`. */
  public removals(): (Risk | Unchecked)[] {
    const removed = (objectRemoved.change?.(this.comparison) ?? []).map((risk) =>
      'subject' in risk ? this.withSuccessor(risk) : risk,
    );
    const leaving = this.handedOver.filter(({ old }) => !this.remaining.has(identityOf(old)));
    const live = new Map(leaving.map((handedOver) => [handedOver.old as Resource, liveCopyOf(handedOver)]));
    const before = this.before.with({ written: this.before.written.map((old) => live.get(old) ?? old) });
    const states = [this.after, this.interim].map((after) => new Comparison(before, after));
    return [...removed, ...leaving.flatMap((handedOver) => this.deletedOnTheWay(handedOver, states))];
  }

  /** A new object in a generated cluster that may be meant to be an old object, under another name or namespace. */
  public successorOf(old: Resource): Resource | undefined {
    if (!holdsOwnData(old)) return undefined;
    // A name that cdk8s derives is the path of its construct, and a hash.
    const stem = old.name.replace(/-c8[0-9a-f]{6}$/, '');
    const candidates = this.added.filter(({ kind }) => kind === old.kind);
    return candidates.find(({ name }) => name.includes(stem));
  }

  private clusterOf({ applications, unreadable }: OwnManifests, objects: readonly Resource[]): Cluster {
    const written = [...applications, ...objects].map((resource) => ({ ...resource, cluster: '' }));
    return new Cluster({
      facts: this.facts,
      written,
      releases: [],
      uncheckedInputs: unreadable,
      isComplete: false,
    });
  }

  private withSuccessor(risk: Risk): Risk {
    const old: Partial<OwnObject> = risk.subject;
    const { before, after } = old.object ? this.comparison.pairOf(old as Resource) : {};
    const data = before && dataAtRiskOf(before, this.before);
    if (!before || after || !data || old.file === undefined) return risk;
    const { file } = old;
    const subject = { ...before, locate: () => ({ file }) };
    const successor = this.successorOf(before);
    if (successor) {
      const message = `${describe(before)} leaves ${file}, and ${describe(successor)} is another object, which starts empty. ${data.loss}`;
      return { ...risk, subject, severity: 'error', message, hint: KEEP_NAME };
    }
    // The old Application may prune the object before it is deleted itself.
    const isExposed =
      holdsOwnData(before) &&
      !syncOptionsOf(before.object).includes('Prune=false') &&
      !this.interim.written.some((resource) => identityOf(resource) === identityOf(before));
    const mayBeReplaced = holdsOwnData(before) && this.added.some(({ kind }) => kind === before.kind);
    const severity = isExposed || mayBeReplaced ? severityOfLoss(data) : risk.severity;
    return { ...risk, subject, severity, hint: mayBeReplaced ? `${KEEP_NAME} ${risk.hint}` : risk.hint };
  }

  /** The old Application gets the commit first: the new one does not exist until its root has synced. */
  private deletedOnTheWay({ old, generated }: HandedOver, [final, interim]: Comparison[]): Risk | [] {
    const data = dataAtRiskOf(old, this.before);
    const { file, owner, target } = old;
    const isStillRead = this.sides.after.recursing.some((reader) => reader.target === owner?.target);
    if (!data?.holdsData || isCrd(old) || isStillRead) return [];
    const outcomes = [final, ...(owner?.automated ? [interim] : [])]
      .map((state) => state?.fateOfData(state.pairOf(old)))
      // A namespace or a CRD has a finding of its own.
      .filter((outcome) => outcome?.cause !== 'with-namespace' && outcome?.cause !== 'with-crd');
    const outcome = outcomes.find(isDestroyed);
    const isFolderEmptied =
      !owner && !this.sides.after.objects.some((other) => posix.dirname(other.file) === posix.dirname(file));
    const isHeldBack = outcome ? isFolderEmptied : outcomes.some((other) => other?.cause === 'would-empty');
    if (!outcome && !isHeldBack) return [];
    const move = `${target} moves from ${file} to ${generated.after.owner?.target}.`;
    const message =
      outcome && !isHeldBack
        ? `${move} Before that takes it over, ${old.kind === 'StatefulSet' ? 'each of its claims' : 'it'} ${describeOutcome(outcome)}.`
        : `${move} Its old Application is left empty, so automated sync prunes nothing, unless it has allowEmpty. A sync by hand with pruning, or a cascading deletion, would delete it until it is taken over.`;
    return {
      subject: { ...generated.after, cluster: '' },
      states: ['pruned-by-old-owner', owner?.target],
      severity: isHeldBack ? 'warning' : severityOfLoss(data),
      message: `${message} ${data.loss}`,
      hint: `To rule that out, ${firstMerge(`gives it ${PROTECTIONS} in ${file}`)}. Delete the old Application last, and without a cascade.`,
    };
  }
}

/** Guards that the generated copy brought at the base outlast a client-side apply of the old copy. */
function liveCopyOf({ old, generated }: HandedOver): Resource {
  if (!generated.before || old.owner?.syncOptions.includes('ServerSideApply=true')) return old;
  const annotations = { ...generated.before.object.metadata.annotations, ...old.object.metadata.annotations };
  return { ...old, object: withValue(old.object, 'metadata.annotations', annotations) };
}
