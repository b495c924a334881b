import { ApiObject, JsonPatch, type ApiObjectProps } from 'cdk8s';
import type { Construct } from 'constructs';
import { isMap, mapAt, mergeValues, textsAt, unique, withValue, type Data } from '../../core/data';
import { differences } from '../../core/differences';
import type { KubeObject } from '../../core/kubernetes/object';

const OBJECT = Symbol.for('cdk8s-stowage.ComponentObject');

/** The cluster. Only the cluster has enough information to create the objects of its components. */
export interface ObjectMaker {
  objectFor(child: ComponentObject): KubeObject;
}

/**
 * An object of a component. Its content depends on the whole cluster, so it is created last, and then gets the metadata and
 * the patches that were added here.
 */
export class ComponentObject extends ApiObject {
  public static isComponentObject(value: unknown): value is ComponentObject {
    return typeof value === 'object' && value !== null && OBJECT in value;
  }

  /** Its kind and name, without the cluster's prefix. */
  public readonly target: string;
  private readonly jsonPatches: JsonPatch[] = [];
  /** The metadata that a chart gives all its objects, which does not count as an edit. */
  private readonly initialMetadata = this.metadata.toJson() as Data;

  public constructor(scope: Construct, id: string, props: ApiObjectProps, nameWithoutPrefix: string) {
    super(scope, id, props);
    this.target = `${props.kind}/${nameWithoutPrefix}`;
    Object.defineProperty(this, OBJECT, { value: true });
  }

  public override addJsonPatch(...operations: JsonPatch[]): void {
    this.jsonPatches.push(...operations);
  }

  public get isEdited(): boolean {
    return this.jsonPatches.length > 0 || Object.keys(this.addedMetadata()).length > 0;
  }

  /** Throws if a patch does not apply. */
  public edit(object: KubeObject): KubeObject {
    const added = this.addedMetadata();
    const finalizers =
      added.finalizers &&
      unique([object.metadata, added].flatMap((metadata) => textsAt(metadata, 'finalizers')));
    const merged = mergeValues(object, { metadata: { ...added, ...(finalizers ? { finalizers } : {}) } });
    return JsonPatch.apply(merged, ...this.jsonPatches) as KubeObject;
  }

  public override toJson(): KubeObject {
    const maker = this.node.scopes.findLast(
      (scope): scope is Construct & ObjectMaker => 'objectFor' in scope,
    );
    if (!maker)
      throw new Error(`${this.node.path} belongs to no Cluster. Make its component a descendant of one.`);
    return maker.objectFor(this);
  }

  private addedMetadata(): Data {
    const now = mapAt(this.metadata.toJson(), []);
    return differences(this.initialMetadata, now)
      .filter(({ after }) => after !== undefined && !(isMap(after) && Object.keys(after).length === 0))
      .reduce<Data>((added, { path, after }) => withValue(added, path, after), {});
  }
}
