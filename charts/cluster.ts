import { ApiObject, App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { forEachScalar, formatPath, type Data } from '../core/data';
import type { KubeObject } from '../core/kubernetes/object';
import { ClusterChart } from './cluster-chart';
import { Component, type WithOutputs } from './drivers/component';
import { planCluster } from './plan';
import type { clusterProps } from './props/cluster';
import type { Props } from './props/fields';
import type { RepoProps } from './props/settings';

const CLUSTER = Symbol.for('cdk8s-stowage.Cluster');

export type ClusterProps = WithOutputs<Props<typeof clusterProps>> & {
  /**
   * The repository, for use without the `stowage` command.
   * @default - `repo` of stowage.yaml, which the command always takes
   */
  readonly repo?: RepoProps;
};

/** One cluster. Its id is its name. Add components to it, and any other cdk8s objects, which go to `extras/`. */
export class Cluster extends Chart {
  public static isCluster(value: unknown): value is Cluster {
    return typeof value === 'object' && value !== null && CLUSTER in value;
  }

  /** The stack at construction, so that findings can point at the user's line. */
  public readonly createdAt: string = new Error().stack ?? '';
  private readonly props: ClusterProps;

  public constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, id, { disableResourceNameHashes: true });
    Object.defineProperty(this, CLUSTER, { value: true });
    this.props = props;
  }

  public get components(): Component<object>[] {
    return this.node.findAll().filter((child) => Component.isComponent(child));
  }

  /** The cluster as a cluster file would hold it. */
  public declaration(): Data {
    const { repo, ...props } = this.props;
    const components = new Map<string, Component<object>>();
    for (const component of this.components) {
      const twin = components.get(component.node.id);
      if (twin)
        throw new Error(`${twin.node.path} and ${component.node.path} have one name. Rename one of them.`);
      components.set(component.node.id, component);
    }
    return {
      ...props,
      components: Object.fromEntries([...components].map(([id, one]) => [id, one.declaration()])),
    };
  }

  /** The other cdk8s objects in it. */
  public extras(): KubeObject[] {
    const objects = this.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));
    return objects.map((object) => object.toJson() as KubeObject);
  }

  /** The objects for plain cdk8s, as in a unit test. Only the `stowage` command validates, reads files and runs rules. */
  public override toJson(): KubeObject[] {
    const { repo } = this.props;
    const config = this.declaration();
    const refuse = (cause: string): never => {
      throw new Error(
        `Cluster ${this.node.id} ${cause}. Export the app and let Stowage synthesize it as \`entry\`.`,
      );
    };
    forEachScalar(config, (_, path) => {
      const readsFile = path[0] === 'infraOutputs' || (path[0] === 'components' && path[2] === 'valuesFiles');
      if (readsFile) refuse(`has ${formatPath(path)}, and charts read no files`);
    });
    const props = { repo: repo ?? refuse('has no repo prop'), plan: planCluster(this.node.id, config) };
    return new ClusterChart(new App(), 'cluster', { ...props, extras: this.extras() }).toJson();
  }
}
