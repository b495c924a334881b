import { textAt, type Data, type PathLike } from '../../core/data';
import type { Severity } from '../../core/finding';
import type { KubeObject, StringMap } from '../../core/kubernetes/object';
import type { Installation } from '../../core/model/release';
import type { ClassResource } from '../../core/model/resource';
import type { Ownership, PodsOf, VolumeTraits } from './access';
import type { BackupTool } from './backup';
import type { CustomApi } from './custom-api';
import type { DataKind, DataKindOf, DataLoss, DroppedData, FindObjects } from './data-kind';
import type { ExpiringStore } from './expiry';
import type { Maker } from './maker';
import type { Pitfall } from './pitfalls';
import type { Program } from './program';
import type { Referrer } from './references';

/** What the rules know about one system. They match it by chart, image, provisioner or API group, never by component. */
export interface System {
  /** Its programs that keep data. */
  readonly programs?: readonly Program[];
  /** Its programs and custom resources that delete old data by themselves. */
  readonly expiringStores?: readonly ExpiringStore[];
  /** How its volumes treat the owners of files. Undefined for the volumes of other systems. */
  ownership?(volume: VolumeTraits): Ownership | undefined;
  /** Matches the repository of the image of its operator or provisioner, if `storage.images` does not. */
  readonly operatorImages?: RegExp;
  /** Its pods that need more of the network than the API server. */
  readonly podsOf?: PodsOf;
  /** The API groups that its charts add. */
  readonly apis?: readonly CustomApi[];
  /** Its custom resources that hold data. */
  readonly kinds?: readonly DataKind[];
  /** Finds the kinds with data that `kinds` cannot list, such as those with a group for each service of a cloud. */
  matchKind?(object: KubeObject, dataKindOf: DataKindOf): DataKind | undefined;
  /** For a system in which users define kinds of their own, whose objects stand for other resources. */
  readonly composites?: {
    /** The API group of the objects that define and compose those kinds. */
    readonly group: string;
    /** Whether it is worth looking for the definition of the object's kind. */
    mayBeComposite(object: KubeObject): boolean;
    loss(object: KubeObject, find: FindObjects): DataLoss | undefined;
    /** The object that defines its kind, and with which it is deleted. */
    definitionOf(object: KubeObject, find: FindObjects): KubeObject | undefined;
    /** The resources with data that it stood for before a change of other objects, and no longer does. */
    dropped(object: KubeObject, findBefore: FindObjects, findAfter: FindObjects): DroppedData[];
  };
  /** The end of the annotation with which a Namespace sets the deletion policy of the resources in it. */
  readonly namespacePolicy?: string;
  /** Its custom resources from which it creates Secrets, claims or namespaces. */
  readonly makers?: readonly Maker[];
  /** Its custom resources that must follow when a claim moves. */
  readonly referrers?: readonly Referrer[];
  /** The annotations with which a Secret asks to be copied into other namespaces. */
  readonly copyAnnotations?: readonly string[];
  /** What an object is to the system, if the system stops without it. Only Argo CD, which syncs all others, has this. */
  essentialPart?(object: KubeObject): EssentialPart | undefined;
  /** Only a system that makes backups has this. */
  readonly backupTool?: BackupTool;
  /** Only a system that provides volumes has this. */
  readonly storage?: Storage;
  /** What is wrong with a release of its driver's chart. The values are the user's, without the chart's defaults. */
  chartPitfalls?(installation: Installation): Iterable<Pitfall>;
}

export interface EssentialPart {
  /** Such as `Argo CD's repo server`. */
  readonly name: string;
  /** What stops without it, in whole sentences. */
  readonly loss: string;
  /** Whether the sync that deletes it can still bring up a successor under another name. */
  readonly isReplaceable?: boolean;
}

export interface Storage {
  /** The names of its charts. */
  readonly charts: readonly string[];
  /** Matches the repository of the image that runs its driver or operator. */
  readonly images?: RegExp;
  /** Matches the image of a program of its own that creates and attaches volumes, as CSI sidecars do. */
  readonly managerImages?: RegExp;
  /** Matches its usual provisioners, where no driver has them as `knownAs`. `names` finds the others. */
  readonly provisioners?: RegExp;
  /** Translates an object into the chart's values, so that a setting is seen whatever rendered or wrote the object. */
  valuesIn?(object: KubeObject): Data | undefined;
  /** The values that say where the data is. One that is a list may gain items, but not lose any. */
  readonly backend?: readonly StorageSetting[];
  /** Whether the system's own pods mount the `backend`. Their volumes then only repeat that setting. */
  readonly mountsBackend?: boolean;
  readonly classBackend?: readonly string[];
  /** The parameter of a class with the pattern of each volume's folder. Without it, the folder has the volume's random name. */
  readonly folderParameter?: string;
  /** The values that set the names of its provisioners. */
  readonly names?: readonly StorageSetting[];
  /** The values that let it erase data. Each has items only while it is on. */
  readonly erasers?: readonly StorageSetting[];
  /** Whether deleting a volume removes its files, where the chart's values decide that. */
  removesFiles?(values: Data): boolean;
  /** Like `removesFiles`, for a driver that reads the class when it deletes a volume and not when it creates it. */
  classRemovesFiles?(parameters: StringMap): boolean;
  /** The values that name a Secret in the release's namespace, which only an optional feature reads. */
  readonly optionalSecrets?: readonly string[];
  readonly accounts?: readonly OperatorAccount[];
  /** `setups` may run the class's provisioner. Setups from objects come before setups from values. */
  classPitfalls?(
    storageClass: ClassResource,
    installation: Installation | undefined,
    setups: readonly Setup[],
  ): Iterable<Pitfall>;
  snapshotPitfalls?(parameters: StringMap): Pitfall[];
  /** `setups` lists the system's setups in the cluster, and `provisioners` the provisioners of the cluster's classes. */
  pitfalls?(setup: Setup, setups: readonly Setup[], provisioners: readonly string[]): Iterable<Pitfall>;
}

/** The configuration of a storage system, as far as one chart's values or one object show it. */
export interface Setup {
  /** These use the keys of the chart's values, even if they were read from an object. */
  readonly values: Data;
  /** Absent if the values were read from an object. */
  readonly chart?: { readonly name: string; readonly releaseName: string; readonly namespace: string };
  /** The version of the chart, or of the image that the object runs. */
  readonly version?: string;
}

/** A value that existing volumes depend on, or that puts them at risk. */
export interface StorageSetting {
  /** Its path in the values. */
  readonly key: PathLike;
  /** What a message calls it, if not by its key. */
  readonly label?: string;
  /** The prop of a component that sets it, for a finding to point at. */
  readonly prop?: string;
  /** The value that applies when none is set. Without a fallback, a setup that lacks the value is not compared. */
  readonly fallback?: string;
  /** The option or variable of the system's containers that holds the same value. */
  readonly option?: string;
  /** Reads a setting that is not just a string or a list of strings. Returns undefined if the setup does not show it. */
  items?(setup: Setup): readonly string[] | undefined;
  describe?(item: string): string;
  /** What happens to the data, and how sure that is, in full sentences. */
  readonly effect: string;
  readonly safeWay: string;
  /** The default is an error. */
  readonly severity?: Severity;
}

/** The service account of pods that an operator starts, and that are therefore not in Git. */
export interface OperatorAccount {
  /** Matches each name that the account has had. */
  readonly name: RegExp;
  /** Such as `the OSDs`. */
  readonly pods: string;
  /** Matches the provisioner that the pods serve, if the system has several. */
  readonly provisioner?: RegExp;
  /** A separate chart that may bring the account, and how to install that chart. */
  readonly chart?: { readonly name: string; readonly advice: string };
}

export const RENAMED = {
  effect: 'Existing volumes name the old one, and are left without a driver.',
  safeWay: 'Keep the old name, or install the driver a second time and move the claims.',
};

/** A value that holds the address of the driver's only backend. */
export function backendAddress(key: string, fallback = ''): StorageSetting {
  return {
    key,
    fallback,
    effect:
      'No data moves: existing volumes keep the old one, and deleting one of them acts on the new backend.',
    safeWay: 'Add a second component for the new backend, and move the claims one by one.',
  };
}

/** A container that starts a shell is a toolbox, whatever its image. */
export function isShell(command = ''): boolean {
  return /(^|\/)((ba)?sh|tini|sleep)$/.test(command);
}

/** The provisioner's name, for a chart that derives it from Helm's usual `fullname` helper unless a value sets it. */
export function provisionerName(chart: string, releaseName: string, values: Data): string {
  const name = textAt(values, 'nameOverride') || chart;
  const derived = releaseName.includes(name) ? releaseName : `${releaseName}-${name}`;
  const fullName = (textAt(values, 'fullnameOverride') || derived).slice(0, 63).replace(/-$/, '');
  return textAt(values, 'storageClass.provisionerName') || `cluster.local/${fullName}`;
}
