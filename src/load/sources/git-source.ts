import type { Resource } from '../../../core/model/resource';

/** What a source of an Application, or a git generator of a set, reads from Git. */
export interface GitSource {
  readonly url: string;
  readonly revision: string;
  readonly paths: readonly string[];
  /** Whether the revision is a branch of the repository under review. */
  readonly isBranch: boolean;
}

/** Identifies a source from one load of the roots to the next. The file tells namesakes in two Argo CDs apart. */
export function sourceKey(
  reader: Resource,
  { revision, paths }: Pick<GitSource, 'revision' | 'paths'>,
): string {
  return JSON.stringify([reader.cluster, reader.target, reader.locate([]).file, revision, paths]);
}
