import type { GroupKind } from '../../core/kubernetes/object';

/** A custom resource for which an operator keeps data. */
export interface DataKind extends GroupKind {
  /** Where its spec asks for storage. */
  readonly storage: readonly string[];
}
