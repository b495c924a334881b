import type { Requirement } from '../../../core/argocd/requirements';
import type { ArgocdSettings } from '../../../core/argocd/settings';
import { cached } from '../../../core/data';
import {
  Failure,
  InputError,
  MissingFile,
  PastLimitError,
  UncheckedError,
  unlessInputError,
} from '../../../core/errors';
import type { Subject } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { once } from '../../../core/read';
import { declaresCluster } from '../appsets/cluster-secrets';
import type { SetClusters } from '../appsets/stand-in-expansion';
import { resourcesIn } from '../manifests/documents';
import type { SourceContext } from '../manifests/source-files';
import { perContent } from '../tree/file-facts';
import type { Snapshot } from '../tree/snapshot';
import type { Renderers, RootSet } from './root-set';

/** The result of loading one source. The objects of a chart are added later, when its cluster is rendered. */
export interface SourceContent {
  readonly resources?: readonly Resource[];
  readonly releases?: readonly Release[];
  readonly uncheckedInputs?: readonly UncheckedInput[];
  /** The cluster Secrets that a chart renders, or that are encrypted. They are not among `resources`. */
  readonly clusterSecrets?: readonly Resource[];
}

/** Whether a change to this file of the checkout can change the objects of a source. */
export type ReadsFile = (path: string) => boolean;

/** One source of an Application, with enough information to decide whether it has to be loaded. */
export interface ResolvedSource {
  /** Absent for the generators of a set, and for a source that cannot be read. */
  readonly type?: 'helm' | 'kustomize' | 'directory';
  readonly reads: ReadsFile;
  /** For a kustomization at a tag or a commit: the files under review that its remote bases read. */
  readonly readsByUrl?: ReadsFile;
  /** Whether it may hold Applications, projects or cluster Secrets. If so, it is always loaded. */
  readonly mayHoldApplications: boolean;
  /** Its folder, if that is in the checkout under review. */
  readonly folder?: string;
  /** The charts that it installs, as far as they are known without loading it. */
  readonly releases?: readonly Release[];
  /** For a plugin's input that is read with another tool: the settings and the files that only the plugin reads. */
  readonly plugin?: {
    readonly name: string;
    readonly settings: readonly unknown[];
    readonly mayRead: ReadsFile;
    /** Whether such a file gives only objects of its own. Any other, such as a script, may alter every object. */
    readonly isSelfContained?: (path: string) => boolean;
  };
  /** For a plugin's kustomization: the files of the generators that it is built without. */
  readonly skippedFiles?: readonly string[];
  /** For a kustomization: what it needs of Argo CD's settings. */
  readonly requirements?: readonly Requirement[];
  /** Whether it is built as by a Kustomize before 5.8, and that matters. The answer changes when the settings are found. */
  readonly isBuiltAsBefore58?: () => boolean;
  /** Throws one of the errors that `uncheckedInputOf` takes. */
  load(): Promise<SourceContent>;
}

export interface ClustersOfSet {
  readonly set: Resource;
  readonly clusters: SetClusters;
}

export interface ApplicationsOfSet {
  readonly set: Resource;
  readonly applications: readonly KubeObject[];
  /** Those of its Argo CD, which are read only after the set is loaded. */
  readonly settings: () => ArgocdSettings;
}

export interface SourceLoader {
  readonly rootSet: RootSet;
  readonly renderers: Renderers;
  /** The cluster Secrets that are known so far, on this side of a change and at its base. */
  readonly clusterSecrets: readonly Resource[];
  /** The clusters of each set that has a clusters generator. A set adds its own when it is loaded. */
  readonly setClusters: ClustersOfSet[];
  /** What each loaded set generates. */
  readonly setApplications: ApplicationsOfSet[];
  readonly base: {
    readonly setApplications?: readonly ApplicationsOfSet[];
    readonly clusterSecrets?: readonly Resource[];
    readonly setClusters?: readonly ClustersOfSet[];
  };
  /** The settings of the Argo CD that runs an Application, as far as they are known by now. */
  settingsOf(application: Resource): ArgocdSettings;
  snapshotOf(
    url: string,
    revision: string,
    paths: readonly string[],
    reader?: Resource,
  ): Promise<Snapshot | undefined>;
}

/** A source as it is written, with everything that is needed to resolve it. */
export interface SourceRequest extends SourceContext {
  readonly loader: SourceLoader;
}

export interface FolderRequest extends SourceRequest {
  readonly snapshot: Snapshot;
  readonly folder: string;
}

export const APPLICATION_KINDS =
  /\bkind["']?\s*:\s*["']?(Application(Set)?|AppProject)\b|argoproj\.io\/secret-type/;

/** Overlays share their bases, so the same file is asked about many times. */
const answersFor = once<Snapshot, Map<string, boolean>>(() => new Map());
const hasApplicationKind = perContent('applications', (snapshot, path) =>
  APPLICATION_KINDS.test(snapshot.read(path)),
);

export function mayDeclareApplications(snapshot: Snapshot, paths: readonly string[]): boolean {
  return paths.some((path) =>
    cached(answersFor(snapshot), path, () => searchResult(() => hasApplicationKind(snapshot, path))),
  );
}

export const isClusterSecret = ({ object }: Resource): boolean => declaresCluster(object);

/** False for a file that is unreadable, and true for one that the clone lacks. Both are reported when their source is loaded. */
function searchResult(search: () => boolean): boolean {
  try {
    return search();
  } catch (error) {
    if (error instanceof InputError || error instanceof MissingFile) return error instanceof MissingFile;
    throw error;
  }
}

export function mentions(snapshot: Pick<Snapshot, 'read'>, path: string, pattern: RegExp): boolean {
  return searchResult(() => pattern.test(snapshot.read(path)));
}

/** An InputError would stop Argo CD too, an UncheckedError stops only Stowage, and a Failure only this machine. */
export function uncheckedInputOf(subject: Subject, error: unknown, reads?: ReadsFile): UncheckedInput {
  if (error instanceof InputError)
    return { subject, reason: error.message, hint: error.hint, isBroken: true, reads };
  if (error instanceof PastLimitError) return { subject, reason: error.message, isPastLimit: true, reads };
  if (error instanceof UncheckedError) return { subject, reason: error.message, reads };
  if (error instanceof Failure) return { subject, reason: error.message, failure: error, reads };
  throw error;
}

/** The cluster Secrets in files that are encrypted with SOPS. Their labels are usually readable. */
export function encryptedClusterSecrets(snapshot: Snapshot, paths: readonly string[]): Resource[] {
  return paths
    .filter((path) => mentions(snapshot, path, /^sops:/m) && mentions(snapshot, path, APPLICATION_KINDS))
    .flatMap(
      (path) => unlessInputError(() => resourcesIn(snapshot.read(path), path, { lenient: true })) ?? [],
    )
    .filter(isClusterSecret);
}
