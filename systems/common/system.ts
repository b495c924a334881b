import { textAt, type Data } from '../../core/data';
import type { Severity } from '../../core/finding';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClassResource } from '../../core/model/resource';
import type { DataKind } from './data-kind';
import type { Pitfall } from './pitfalls';
import type { Program } from './program';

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

/** How a storage system is set up, as far as one chart's values or one object tell. */
export interface Setup {
  /** In the terms of its chart's values, also where an object is the source. */
  readonly values: Data;
  /** Absent where an object is the source. */
  readonly chart?: { readonly name: string; readonly releaseName: string; readonly namespace: string };
  /** That of the chart, or of the image that the object runs. */
  readonly version?: string;
}

/** A value that existing volumes depend on, or that puts them at risk. */
export interface StorageSetting {
  /** Its path in the chart's values. */
  readonly key: string;
  /** What holds where the value is not set. Without one, a setup that lacks the value is not compared. */
  readonly fallback?: string;
  /** The option of the system's containers that has the same value. */
  readonly option?: string;
  /** What counts in it, where that is not its text or its list of texts. Undefined where the setup does not tell. */
  items?(setup: Setup): readonly string[] | undefined;
  /** What happens to the data, and how sure that is, in full sentences. */
  readonly effect: string;
  readonly safeWay: string;
  /** By default an error. */
  readonly severity?: Severity;
}

/** An account of pods that an operator starts, and that are therefore not in Git. */
export interface OperatorAccount {
  /** Matches each name that the account has had. */
  readonly name: RegExp;
  /** Such as `the OSDs`. */
  readonly pods: string;
  /** For the pods of one driver among several: matches its provisioner. */
  readonly provisioner?: RegExp;
  /** A chart of its own that may bring the account, and how to install that. */
  readonly chart?: { readonly name: string; readonly advice: string };
}

/** What is known of a system that provides volumes. */
export interface Storage {
  /** The names of its charts. */
  readonly charts: readonly string[];
  /** Matches the repository of the image that is its driver or operator. */
  readonly images: RegExp;
  /** Matches its usual provisioners. `names` finds the others. */
  readonly provisioners: RegExp;
  /** What an object says, in the terms of the chart's values. So it is seen whatever rendered or wrote the object. */
  valuesIn?(object: KubeObject): Data | undefined;
  /** What says where the data is. An item may be added to one, and none may go. */
  readonly backend?: readonly StorageSetting[];
  /** The same for what names its provisioners. */
  readonly names?: readonly StorageSetting[];
  /** What lets it erase data. Each has items only while it is on. */
  readonly erasers?: readonly StorageSetting[];
  readonly accounts?: readonly OperatorAccount[];
  /** `setups` are those that may be behind the class, with what runs before what is only configured. */
  classPitfalls?(storageClass: ClassResource, setups: readonly Setup[]): Pitfall[];
  /** `all` are the system's setups in the cluster, and `provisioners` those of its classes. */
  pitfalls?(setup: Setup, all: readonly Setup[], provisioners: readonly string[]): Pitfall[];
}

/** For a provisioner's name. */
export const RENAMED = {
  effect: 'Existing volumes name the old provisioner, and are left without a driver.',
  safeWay: 'Keep the old name, or install the driver a second time and move the claims.',
};

/** A container that starts one is a toolbox, whatever its image. */
export function isShell(command = ''): boolean {
  return /(^|\/)((ba)?sh|tini|sleep)$/.test(command);
}

/** The name that a chart with Helm's usual helpers gives its objects. */
export function fullName(chart: string, releaseName: string, values: Data): string {
  const name = textAt(values, 'nameOverride') || chart;
  const derived = releaseName.includes(name) ? releaseName : `${releaseName}-${name}`;
  return (textAt(values, 'fullnameOverride') || derived).slice(0, 63).replace(/-$/, '');
}
