export interface Image {
  /** Without the registry, such as `bitnami/postgresql`. */
  readonly repository: string;
  /** Empty if the image has only a digest. */
  readonly tag: string;
  readonly digest?: string;
}

const REGISTRY = /^([^/.:]*[.:][^/]*|localhost)\//;

/** Reads `REGISTRY/REPOSITORY:TAG@DIGEST`, of which only the repository is required. */
export function parseImage(reference: string): Image {
  const [name = '', digest] = reference.trim().split('@');
  const [repository = '', tag = digest ? '' : 'latest'] = name.replace(REGISTRY, '').split(':');
  return { repository: repository.replace(/^library\//, ''), tag, digest };
}
