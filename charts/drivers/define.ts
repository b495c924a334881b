import type { TProperties } from '@sinclair/typebox';
import type { Construct } from 'constructs';
import { Component, type ComponentProps } from './component';
import type { Driver, DriverProps } from './driver';

const DRIVER = Symbol.for('cdk8s-stowage.Driver');

export interface DefinedDriver<
  P extends TProperties = TProperties,
  C extends TProperties = TProperties,
> extends Driver<P, C> {
  /** Makes a component of this type in a TypeScript app. */
  readonly construct: new (
    scope: Construct,
    id: string,
    props: ComponentProps<DriverProps<P, C>>,
  ) => Component<DriverProps<P, C>>;
}

/** Makes a component type. Export it from a module that `drivers` in stowage.yaml names, or use its `construct`. */
export function defineDriver<P extends TProperties, C extends TProperties = Record<never, never>>(
  driver: Omit<Driver<P, C>, 'example'> & Partial<Pick<Driver, 'example'>>,
): DefinedDriver<P, C> {
  if (!/^[a-z][a-z0-9-]*$/.test(driver.type))
    throw new Error(
      `${JSON.stringify(driver.type)} cannot be the type of a driver. Use lower-case letters, digits and hyphens.`,
    );
  class DriverComponent extends Component<DriverProps<P, C>> {
    public readonly type: string = driver.type;
    public override readonly driver = defined as Driver;
  }
  const defined: DefinedDriver<P, C> = {
    example: { construct: '', props: {} },
    ...driver,
    construct: DriverComponent,
  };
  return Object.defineProperty(defined, DRIVER, { value: true });
}

export function isDriver(value: unknown): value is Driver {
  return typeof value === 'object' && value !== null && DRIVER in value;
}
