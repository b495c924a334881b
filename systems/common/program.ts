import type { Image } from '../../core/kubernetes/image';
import type { Launch } from '../../core/kubernetes/launch';
import type { StepLimit } from './steps';

/** A folder in which a program keeps data. */
export interface Folder {
  /** Undefined where Git does not tell. */
  readonly path: string | undefined;
  /** Where other builds of the image have it. The first that is on a lasting volume counts. */
  readonly alternatives?: readonly string[];
  /** The variable or option that moves it. */
  readonly movedBy?: string;
  /** The image's own `VOLUME`, which hides whatever is mounted further up. */
  readonly imageVolume?: string;
  /** Whether the program notes it down at its first start, and heeds no setting after that. */
  readonly isRemembered?: boolean;
  /** Whether the image may well have it elsewhere. */
  readonly isAssumed?: boolean;
}

/** A program that keeps data, and so cares about where that is mounted and which version wrote it. */
export interface Program {
  /** In lower case, it is what `DataKind.versions` calls the program. */
  readonly name: string;
  /** Matches the repository of its images, without registry and tag, such as `bitnami/postgresql`. */
  readonly images?: RegExp;
  /** The charts whose own version is the program's. A step shows in them without a render. */
  readonly charts?: readonly string[];
  /** The steps that its data cannot follow. The first that applies is the verdict. */
  readonly steps: readonly StepLimit[];
  /** Its version in an image's tag, where that is not the number with which the tag begins. */
  versionIn?(image: Image): string | undefined;
  /** A version that the tag `latest` is known to have reached. */
  readonly latest?: string;
  /**
   * Where a container keeps the data, the main folder first. Only a container with that data on a lasting volume takes
   * a step. A program without this, such as a driver's manager, takes one wherever its image runs.
   */
  folders?(launch: Launch): readonly Folder[];
  /** Matches the names of the commands that start the server. A container with another is a client, or a script that Git hides. */
  readonly server?: RegExp;
  /** Whether it files the passwords of its first start with its data, or reads them at each start. */
  readonly passwords?: 'stored' | 'read';
  /** The programs, by name, whose images people put in the place of its own. */
  readonly replaces?: readonly string[];
  /** For a program that files its data under the name of its node: that name. */
  nodeName?(launch: Launch): string;
  /** Why it does not start with a lasting volume at this path. */
  refusesMount?(path: string, launch: Launch): string | undefined;
}
