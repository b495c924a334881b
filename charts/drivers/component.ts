import { Construct } from 'constructs';
import type { Data } from '../../core/data';

const COMPONENT = Symbol.for('cdk8s-stowage.Component');

/** A value from the cluster's `infraOutputs` file. */
export interface OutputReference {
  readonly output: string;
}

/** Props as they are written: an output may stand for any string. */
export type WithOutputs<T> = T extends string
  ? T | OutputReference
  : T extends object
    ? { readonly [K in keyof T]: WithOutputs<T[K]> }
    : T;

export type ComponentProps<P> = WithOutputs<Omit<P, 'dependsOn'>> &
  (P extends { readonly version: string }
    ? {
        /** Components that are created first. */
        readonly dependsOn?: readonly (Component<object> | string)[];
      }
    : unknown);

/** One entry of a cluster's `components`. Its id is its name. */
export abstract class Component<P extends object> extends Construct {
  public static isComponent(value: unknown): value is Component<object> {
    return typeof value === 'object' && value !== null && COMPONENT in value;
  }

  public abstract readonly type: string;
  /** The stack at construction, so that findings can point at the user's line. */
  public readonly createdAt: string = new Error().stack ?? '';
  private readonly props: Data;

  public constructor(scope: Construct, id: string, props: ComponentProps<P>) {
    super(scope, id);
    Object.defineProperty(this, COMPONENT, { value: true });
    this.props = props as Data;
  }

  /** The component as a cluster file would hold it. */
  public declaration(): Data {
    const { dependsOn } = this.props as { dependsOn?: readonly unknown[] };
    const names = dependsOn?.map((other) => (Component.isComponent(other) ? other.node.id : other));
    return { ...this.props, type: this.type, dependsOn: names };
  }
}
