import type { DataKind } from './data-kind';
import type { Program } from './program';
import type { Storage } from './storage';

/** All that the gate knows of one system. It is found by chart, image, provisioner or API group, never by component type. */
export interface System {
  readonly name: string;
  /** What it runs that keeps data. */
  readonly programs?: readonly Program[];
  /** Its custom resources that hold data. */
  readonly kinds?: readonly DataKind[];
  /** For a system that provides volumes. */
  readonly storage?: Storage;
}
