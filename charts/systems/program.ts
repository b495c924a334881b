/** A program that keeps data, and so cares about where that is mounted and which version wrote it. */
export interface Program {
  readonly name: string;
  /** Matches the repository of its images, without registry and tag. */
  readonly images: RegExp;
}
