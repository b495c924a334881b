import { ApiObject, App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { forEachScalar, formatPath, groupBy, type Data, type Path } from '../core/data';
import { messageOf } from '../core/errors';
import type { KubeObject } from '../core/kubernetes/object';
import type { ClusterFileProps, RepoProps } from '../imports/props';
import { ClusterChart, type PlacedObject } from './cluster-chart';
import { BUILT_IN_DRIVERS } from './drivers';
import { Component, stackOutside, type WithOutputs } from './drivers/component';
import { ComponentObject, type ObjectMaker } from './drivers/component-object';
import { planCluster } from './plan';

const CLUSTER = Symbol.for('cdk8s-stowage.Cluster');

export type ClusterProps = WithOutputs<ClusterFileProps> & {
  /**
   * The repository, for use without the `stowage` command.
   * @default - `repo` of stowage.yaml, which the command always takes. Without either, the Applications that read dist/ are left out
   */
  readonly repo?: RepoProps;
};

/** One cluster. Its id is its name. Add components to it, and any other cdk8s objects, which go to `extras/`. */
export class Cluster extends Chart implements ObjectMaker {
  public static isCluster(value: unknown): value is Cluster {
    return typeof value === 'object' && value !== null && CLUSTER in value;
  }

  /** The stack at construction, so that findings can point at the user's line. */
  public readonly createdAt: string;
  /** The prefix that the props set for the names of Applications and projects. */
  public readonly namePrefix?: unknown;
  private readonly props: ClusterProps;

  public constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, id, { disableResourceNameHashes: true });
    Object.defineProperty(this, CLUSTER, { value: true });
    this.createdAt = stackOutside(new.target);
    this.namePrefix = props.argocd?.namePrefix;
    this.props = props;
  }

  public get components(): Component<object>[] {
    return this.node.findAll().filter((child) => Component.isComponent(child));
  }

  /** The cluster as a cluster file would hold it. */
  public declaration(): Data {
    const { repo, ...props } = this.props;
    const byName = groupBy(this.components, ({ node }) => node.id);
    const components = [...byName].map(([name, [first, second]]): [string, Data] => {
      if (second)
        throw new Error(`${first.node.path} and ${second.node.path} have the same name. Rename one of them.`);
      return [name, first.declaration()];
    });
    return { ...props, components: Object.fromEntries(components) };
  }

  /** The cdk8s objects in the cluster that belong to no component. */
  public extras(): KubeObject[] {
    const objects = this.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));
    return objects
      .filter((object) => !ComponentObject.isComponentObject(object))
      .map((object) => object.toJson() as KubeObject);
  }

  /** The objects of its components that have patches or more metadata. */
  public get edited(): ComponentObject[] {
    return this.node
      .findAll()
      .filter((construct) => ComponentObject.isComponentObject(construct))
      .filter(({ isEdited }) => isEdited);
  }

  /** Runs every `node.addValidation` in it, and throws as cdk8s does. */
  public assertValid(): void {
    const errors = this.node
      .findAll()
      .flatMap(({ node }) => node.validate().map((error) => `[${node.path}] ${error}`));
    if (errors.length > 0)
      throw new Error(`Validation failed with the following errors:\n  ${errors.join('\n  ')}`);
  }

  public objectFor({ target, node }: ComponentObject): KubeObject {
    const placed = this.placedObjects().find((placedObject) => placedObject.target === target);
    if (!placed)
      throw new Error(
        `${node.path} is not generated: its component is disabled, or the cluster has no repo.`,
      );
    return placed.object;
  }

  /** The objects for plain cdk8s, as in a unit test. Only the `stowage` command checks props, reads files and runs rules. */
  public override toJson(): KubeObject[] {
    this.assertValid();
    return this.placedObjects().map(({ object }) => object);
  }

  private placedObjects(): PlacedObject[] {
    const config = this.declaration();
    forEachScalar(config, (_, path) => {
      if (!needsFile(path)) return;
      throw new Error(
        `Cluster ${this.node.id} has ${formatPath(path)}, and charts read no files. Export the app and let Stowage synthesize it as \`entry\`.`,
      );
    });
    const drivers = BUILT_IN_DRIVERS.with(this.components.flatMap(({ driver }) => driver ?? []));
    const plan = planCluster(this.node.id, config, drivers);
    const chart = new ClusterChart(new App(), 'cluster', {
      repo: this.props.repo,
      plan,
      extras: this.extras(),
    });
    const { edited } = this;
    return chart.placedObjects().map((placed) => withEdits(placed, edited));
  }
}

/** Whether a prop refers to a file or an `{ output }`. In Helm values, objects and free maps, `output` is an ordinary key. */
function needsFile(path: Path): boolean {
  const [section, , key] = path;
  if (section === 'components' && (key === 'values' || key === 'objects')) return false;
  if (section === 'components' && (key === 'valuesFiles' || key === 'files')) return true;
  if (section === 'infraOutputs' || section === 'extends') return true;
  return path.at(-1) === 'output' && !/^(parameters|.*[lL]abels|annotations)$/.test(String(path.at(-2)));
}

/** Throws if a patch does not apply. */
export function withEdits(placed: PlacedObject, edited: readonly ComponentObject[]): PlacedObject {
  const child = edited.find(
    ({ target, node }) => target === placed.target && node.scope?.node.id === placed.component?.name,
  );
  try {
    return child ? { ...placed, object: child.edit(placed.object) } : placed;
  } catch (error) {
    // The rest of the message quotes the whole object.
    throw new Error(`A patch of ${placed.target} does not apply: ${messageOf(error).split('\n')[0]}.`);
  }
}
