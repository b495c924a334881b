import { InputError } from '../../../core/errors';
import { resourcesIn } from '../../load/manifests/documents';
import { releasesOf } from '../../load/manifests/releases';
import type { Resource, Release } from '../../../core/cluster';
import { inDist } from '../../load/generated/staleness';
import { fileSubject, skipped } from '../../../core/finding';
import type { Skipped } from '../../../core/finding';
import type { Folder } from '../../../charts/objects/folders';

/** One cluster's part of `dist/`, before or after. */
export interface Side {
  readonly resources: readonly Resource[];
  readonly releases: readonly Release[];
}

const ROOT = 'storage-root';

/** Reads files of one cluster, by their paths below `dist/`. Findings on them point at the file. */
export function readSide(
  cluster: string,
  files: readonly (readonly [path: string, text: string])[],
  unread: Skipped[],
): Side {
  const written = files.flatMap(([path, text]) => {
    try {
      const folder = path.split('/')[1] as Folder;
      return resourcesIn(text, inDist(path), { allowDuplicateKeys: true }).map((one) => ({
        ...one,
        cluster,
        folder,
      }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unread.push(
        skipped(
          fileSubject(inDist(path), cluster),
          `One side of it cannot be read, and is left out: ${error.message}`,
        ),
      );
      return [];
    }
  });
  const rootName = written.find(
    ({ folder, object }) => folder === 'root' && object.metadata.name.endsWith(ROOT),
  )?.object.metadata.name;
  const prefix = rootName?.slice(0, -ROOT.length) ?? '';
  const resources = written.map((one) => {
    const { kind, metadata } = one.object;
    const isPrefixed = /^(root|apps)$/.test(one.folder) && metadata.name.startsWith(prefix);
    return isPrefixed ? { ...one, target: `${kind}/${metadata.name.slice(prefix.length)}` } : one;
  });
  return {
    resources,
    releases: resources
      .filter(({ object }) => object.kind === 'Application')
      .flatMap((one) => releasesOf(one)),
  };
}
