import type { Image } from './image';

/** How a container starts its program. */
export interface Launch {
  readonly image: Image;
  /** The program's, as far as the tag tells. */
  readonly version?: string;
  readonly workingDir: string;
  /** Its command and arguments, with the scripts among them taken apart. */
  readonly words: readonly string[];
  /** The value of a variable, or of an option such as `--datadir`. */
  setting(name: string): string | undefined;
}
