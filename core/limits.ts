const MIB = 1024 * 1024;

/** These limits are well above real use. Larger input is refused, so that no run hangs. docs/limits.md lists them. */
export const LIMITS = {
  /** A cluster file, `stowage.yaml`, a values file or an outputs file. */
  inputBytes: 2 * MIB,
  /** A file of manifests given to `check` or `adopt`, which may be a dump of a whole cluster. */
  manifestBytes: 64 * MIB,
  nesting: 100,
  /** One key or value. An API server takes no larger request, and regular expressions overflow the stack not far above. */
  textBytes: 3 * MIB,
  /** What aliases may add to one file. */
  aliasNodes: 100_000,
  aliasBytes: 8 * MIB,
  /** One generated object. etcd accepts nothing larger. */
  objectBytes: 1.5 * MIB,
  chartBytes: 64 * MIB,
  chartFiles: 10_000,
  /** A manifest, a page of tags or a token of an OCI registry. */
  registryAnswerBytes: 4 * MIB,
  renderedBytes: 64 * MIB,
  /** The memory of one render. A build of Kustomize also gets `memoryPerInputByte` for each byte of its files. */
  renderMemoryBytes: 1024 * MIB,
  memoryPerInputByte: 100,
  /** The booleans that are tested in one release. Each needs a separate render to show whether it has any effect. */
  probedSwitches: 64,
  cacheBytes: 1024 * MIB,
  /** The Applications of one ApplicationSet, and of each of its generators. */
  setApplications: 5_000,
  /** The Applications that are found from the roots, and how many levels they may lie below a root. */
  applications: 10_000,
  applicationDepth: 20,
  /** The commits whose changed files are listed, the commits that are loaded, and the states of one Application. */
  loggedCommits: 10_000,
  pastCommits: 40,
  pastStates: 16,
} as const;

export function inMebibytes(bytes: number): string {
  return `${Math.round((10 * bytes) / MIB) / 10} MiB`;
}
