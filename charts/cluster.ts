import { ApiObject, Chart } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { groupBy, unique, type Data } from '../core/data';
import { messageOf } from '../core/errors';
import type { KubeObject } from '../core/kubernetes/object';
import { once } from '../core/read';
import type { Manifests } from '../imports/components';
import type { ClusterFileProps, RepoProps } from '../imports/props';
import { componentForChart, type AddChartProps } from './added-chart';
import { isWritingFiles, synthRunOf, watchSynth } from './app-synth';
import { dependenciesIn } from './dependencies';
import { CLUSTER, describeCall } from './dependency-calls';
import { BUILT_IN_DRIVERS } from './drivers';
import { Component, stackOutside, type WithOutputs } from './drivers/component';
import { ComponentObject, type ObjectMaker } from './drivers/component-object';
import { manifests } from './drivers/generic';
import type { ClusterInput } from './objects';
import { isWrittenByUser, type PlacedObject } from './objects/placed';
import { orderedObjects, type DependencyError } from './objects/ordered';
import { patchFindings } from './objects/patch-findings';
import { planFromProps } from './validation/cluster';

export type ClusterProps = WithOutputs<ClusterFileProps> & {
  /**
   * The repository, for use without the `stowage` command.
   * @default - `repo` of stowage.yaml, which the command always takes. Without either, the Applications that read dist/ are left out
   */
  readonly repo?: RepoProps;
};

/** A generated object, and the construct that stands for it in the tree. */
export interface AttachedObject extends PlacedObject {
  /** Absent for an object that the user wrote. */
  readonly construct?: ComponentObject;
  /** Set if a JSON patch of the construct does not apply. The object then lacks all its edits. */
  readonly patchError?: string;
}

function failValidation(errors: readonly string[]): never {
  throw new Error(`Validation failed with the following errors:\n  ${errors.join('\n  ')}`);
}

const toJson = (object: ApiObject): KubeObject => object.toJson() as KubeObject;

/**
 * One cluster. Its id is its name. Add components and charts to it. Any other cdk8s object goes to the Application of the
 * `Manifests` that it is a child of, or else to `extras/`.
 */
export class Cluster extends Chart implements ObjectMaker {
  public static isCluster(value: unknown): value is Cluster {
    return typeof value === 'object' && value !== null && CLUSTER in value;
  }

  /** The stack at construction, so that findings can point at the user's line. */
  public readonly createdAt: string;
  /** The prefix that the props set for the names of Applications and projects. */
  public readonly namePrefix?: unknown;
  /** The `repo` prop. */
  public readonly repo?: RepoProps;
  /** The component of each chart that was added. */
  public readonly addedCharts = new Map<IConstruct, Component<object>>();
  private readonly props: Data;
  /** cdk8s may ask for each object by itself. Props and patches can change at any time, except during one `app.synth()`. */
  private readonly objectsOfRun: (run: object) => ReadonlyMap<unknown, KubeObject> = once(
    () => new Map(this.synthesize().map(({ construct, object }) => [construct, object])),
  );

  public constructor(scope: Construct, id: string, { repo, ...props }: ClusterProps = {}) {
    super(scope, id, { disableResourceNameHashes: true });
    Object.defineProperty(this, CLUSTER, { value: true });
    this.createdAt = stackOutside(new.target);
    this.namePrefix = props.argocd?.namePrefix;
    this.repo = repo;
    this.props = props;
    watchSynth(this);
  }

  /**
   * Gives a cdk8s chart from anywhere in the app an Application of its own, named by the chart's id. Every object keeps its
   * name. One chart can be added to several clusters.
   */
  public addChart(chart: Chart, props: AddChartProps = {}): Manifests {
    const refuse = (cause: string): never => {
      throw new Error(`${chart.node.path} cannot be added to the cluster ${this.node.id}: ${cause}`);
    };
    if (!Chart.isChart(chart))
      throw new Error('addChart takes a cdk8s Chart. Make other objects children of a Manifests.');
    if (this.addedCharts.has(chart)) refuse('it was added before.');
    if (chart.node.findAll().some((construct) => Cluster.isCluster(construct)))
      refuse('it is or holds a Cluster.');
    if (chart.node.scopes.some((scope) => Cluster.isCluster(scope) && scope !== this))
      refuse('it lies in another cluster. Create it beside the clusters.');
    const component = componentForChart(this, chart, props, refuse);
    this.addedCharts.set(chart, component);
    return component;
  }

  public get components(): Component<object>[] {
    return this.node.findAll().filter((child) => Component.isComponent(child));
  }

  /** Every construct of the cluster and of the charts that were added to it. */
  public get constructs(): IConstruct[] {
    return [...new Set([this, ...this.addedCharts.keys()].flatMap(({ node }) => node.findAll()))];
  }

  /** The user's own cdk8s objects, by the component whose Application syncs them. The key of the extras is undefined. */
  public objectsByOwner(): Map<Component<object> | undefined, ApiObject[]> {
    const ownerAt = (scope: IConstruct): Component<object> | undefined =>
      Component.isComponent(scope) && scope.type === manifests.type ? scope : this.addedCharts.get(scope);
    const objects = this.constructs
      .filter((construct): construct is ApiObject => ApiObject.isApiObject(construct))
      .filter((object) => !ComponentObject.isComponentObject(object));
    return groupBy(objects, ({ node }) => node.scopes.map(ownerAt).findLast(Boolean));
  }

  /** The cluster as a cluster file would hold it. */
  public declaration(): Data {
    const owned = this.objectsByOwner();
    const byName = groupBy(this.components, ({ node }) => node.id);
    const components = [...byName].map(([name, [first, second]]): [string, Data] => {
      const hint =
        'Rename one of them. An added chart takes { name }, and then keeps the names of its objects.';
      if (second) throw new Error(`${first.node.path} and ${second.node.path} have the same name. ${hint}`);
      return [name, first.declaration(owned.get(first)?.map(toJson))];
    });
    return { ...this.props, components: Object.fromEntries(components) };
  }

  /** The cdk8s objects in the cluster that belong to no component. */
  public extras(): KubeObject[] {
    return this.objectsByOwner().get(undefined)?.map(toJson) ?? [];
  }

  /** Runs every `node.addValidation` in it, and throws as cdk8s does. */
  public assertValid(): void {
    const errors = this.constructs.flatMap(({ node }) =>
      node.validate().map((error) => `[${node.path}] ${error}`),
    );
    if (errors.length > 0) failValidation(errors);
  }

  /** Every object of the cluster, with what its construct and `addDependency` add to it. */
  public generate(input: ClusterInput): { objects: AttachedObject[]; dependencyErrors: DependencyError[] } {
    return orderedObjects(input, dependenciesIn(this, input.plan), (objects) => this.attach(objects));
  }

  /**
   * Gives each generated object its construct, and applies what was added to that construct. A component has the constructs
   * that its own props tell of from the start. Those that follow from the whole cluster join the tree here.
   */
  private attach(objects: readonly PlacedObject[]): AttachedObject[] {
    const components = new Map(this.components.map((component) => [component.node.id, component]));
    return objects.map((placed) => {
      if (isWrittenByUser(placed)) return placed;
      const { object, folder, origin, target, component } = placed;
      // Two volumes of a component may have claims of one name, in different namespaces.
      const id = folder === 'volumes' ? `${object.kind}/${origin.at(-1)}` : target;
      const scope = components.get(component?.name ?? '') ?? this;
      const construct = ComponentObject.in(scope, id);
      if (!construct) return { ...placed, construct: ComponentObject.create(scope, object, id) };
      try {
        return { ...placed, construct, object: construct.edit(object) };
      } catch (error) {
        // The rest of the message quotes the whole object.
        const [cause] = messageOf(error).split('\n');
        return { ...placed, construct, patchError: `A patch of ${target} does not apply: ${cause}.` };
      }
    });
  }

  public objectFor(construct: ComponentObject): KubeObject | undefined {
    const run = synthRunOf(this);
    const object = this.objectsOfRun(run ?? {}).get(construct);
    if (object || run) return object;
    throw new Error(
      `${construct.node.path} is not generated: its component is disabled, or the cluster has no repo.`,
    );
  }

  /** The objects for plain cdk8s, as in a unit test. The props are validated. For the rules, call `validate(app)`. */
  public override toJson(): KubeObject[] {
    this.assertValid();
    // cdk8s writes an added chart into a file of its own.
    const written = isWritingFiles(this) ? [...this.addedCharts.values()].map(({ node }) => node.id) : [];
    return this.synthesize()
      .filter(({ folder, component }) => folder !== 'manifests' || !written.includes(component?.name ?? ''))
      .map(({ object }) => object);
  }

  private synthesize(): AttachedObject[] {
    const { components, node } = this;
    const [data, extras] = [this.declaration(), this.extras()];
    const drivers = BUILT_IN_DRIVERS.with(components.flatMap(({ driver }) => driver ?? []));
    const { plan, mistakes } = planFromProps(node.id, data, drivers, this.repo);
    const repo = isWritingFiles(this) ? undefined : this.repo;
    const { objects = [], dependencyErrors = [] } =
      plan && mistakes.length === 0 ? this.generate({ plan, repo, extras }) : {};
    if (plan && mistakes.length === 0)
      mistakes.push(...patchFindings(plan, objects).filter(({ severity }) => severity === undefined));
    const errors = mistakes.map(({ at: [section, name], message, hint }) => {
      const component = components.find((other) => section === 'components' && other.node.id === name);
      return `[${(component ?? this).node.path}] ${message} ${hint}`;
    });
    for (const { dependency, message, hint } of dependencyErrors)
      errors.push(`[${dependency.source}] ${message} ${hint}${describeCall(dependency.stack)}`);
    errors.push(...objects.flatMap(({ patchError }) => patchError ?? []));
    return errors.length > 0 ? failValidation(unique(errors)) : objects;
  }
}
