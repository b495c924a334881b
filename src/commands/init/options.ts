import type { DistributionName } from '../../../charts/props/distributions';
import type { Forge } from './forge';

export interface InitOptions {
  /** The first cluster's name, or false for none. */
  readonly cluster?: string | false;
  readonly driver?: readonly string[];
  readonly distribution?: DistributionName;
  readonly kubernetes?: string;
  readonly repo?: string;
  readonly revision?: string;
  readonly ci?: Forge;
  readonly package?: string;
  readonly typescript?: boolean;
  readonly roots?: readonly string[];
}

export interface InitResult {
  readonly data: Readonly<Record<'created' | 'changed' | 'kept' | 'next', readonly string[]>> & {
    /** The roots that were found and written into stowage.yaml. */
    readonly roots?: readonly string[];
  };
  /** Whether package.json lists all the tools. */
  readonly isPackageComplete: boolean;
}
