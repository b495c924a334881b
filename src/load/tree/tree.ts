/** The files of a repository at one moment: the working tree, or a commit. Paths start at the folder of `stowage.yaml`. */
export interface Tree {
  /** The path of the folder of `stowage.yaml` in the working tree. */
  readonly root: string;
  /** Throws an InputError. */
  read(file: string, maxBytes?: number): string;
  /** The names in a folder. The list is empty if there is no such folder. */
  list(folder: string): string[];
  /** The paths of the files below a folder, at any depth. */
  below(folder: string): readonly string[];
  /** Returns this tree with access to the whole monorepo, if its root really is at `repoPath` in that repository. */
  inMonorepo(repoPath: string | undefined): Tree;
  /** A file's real path on disk, with the rest of the tree around it, for running a TypeScript app. Throws an InputError. */
  resolve(file: string): string;
  /** Whether a file has been read through this tree, if the tree keeps track. */
  wasRead?(file: string): boolean;
}
