import type { Source } from '../../../core/argocd/application';
import { Failure, InputError, UncheckedError } from '../../../core/errors';
import type { Subject } from '../../../core/finding';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import type { ClusterRenderer } from '../helm/cluster-renderer';
import type { Kustomizer } from '../kustomize/kustomizer';
import type { SourceFiles } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';

/** What one source gives. The objects of a chart come later, when its cluster is rendered. */
export interface Content {
  readonly resources?: readonly Resource[];
  readonly releases?: readonly Release[];
  readonly uncheckedInputs?: readonly UncheckedInput[];
  /** Those that a chart renders, which are not among `resources`. */
  readonly clusterSecrets?: readonly Resource[];
}

/** One source of an Application, known well enough to tell whether it is worth loading. */
export interface ResolvedSource {
  /** Whether an edit of this file of the checkout can change what it gives. */
  readonly reads: (path: string) => boolean;
  /** Whether it may give Applications, projects or cluster Secrets, without which the tree is not known. */
  readonly mayHoldApplications: boolean;
  /** Its folder, where that is in the checkout. */
  readonly folder?: string;
  /** The charts that it installs, as far as they are known without loading it. */
  readonly releases?: readonly Release[];
  /** Throws what `unreadOf` takes. */
  load(): Promise<Content>;
}

export interface SourceJob {
  readonly application: ApplicationResource;
  readonly source: Source;
  readonly files: SourceFiles;
  readonly facts: ClusterFacts;
  readonly renderer: ClusterRenderer;
  readonly kustomizer: Kustomizer;
}

/** A source that is a folder of a repository at hand. */
export interface FolderJob extends SourceJob {
  readonly snapshot: Snapshot;
  readonly folder: string;
}

/** Text that speaks of what makes the tree of Applications grow. */
export const APPLICATION_KINDS =
  /\bkind["']?\s*:\s*["']?(Application(Set)?|AppProject)\b|argoproj\.io\/secret-type/;

/** False for a file that cannot be read, which loading reports. */
export function mentions(snapshot: Snapshot, path: string, pattern: RegExp): boolean {
  try {
    return pattern.test(snapshot.read(path));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** An InputError would stop Argo CD too, an Unfollowable only Stowage, and a Failure only this machine. */
export function uncheckedInputOf(
  subject: Subject,
  error: unknown,
  reads?: ResolvedSource['reads'],
): UncheckedInput {
  if (error instanceof InputError) return { subject, reason: error.message, isBroken: true, reads };
  if (error instanceof UncheckedError) return { subject, reason: error.message, reads };
  if (error instanceof Failure) return { subject, reason: error.message, failure: error, reads };
  throw error;
}

export function failingPart(error: Error, reads: ResolvedSource['reads']): ResolvedSource {
  return { reads, mayHoldApplications: false, load: () => Promise.reject(error) };
}
