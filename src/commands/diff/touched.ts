import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareText, groupBy } from '../../../core/data';
import { clusterFacts } from '../../../charts/plan/facts';
import type { ClusterFacts } from '../../../charts/plan/facts';
import type { Cluster } from '../../../core/cluster';
import { inDist } from '../../load/generated/staleness';
import { clusterOf } from '../../load/generated/files';
import type { Skipped } from '../../../core/finding';
import type { BaseDist } from './base';
import { readSide } from './sides';
import type { Side } from './sides';

/** The working tree's `dist/`, known to be current. */
export interface HeadDist {
  readonly root: string;
  readonly models: ReadonlyMap<string, Cluster>;
  readonly generated: ReadonlyMap<string, string>;
  /** The paths of the files that people added. */
  readonly foreign: readonly string[];
}

export interface TouchedCluster {
  readonly facts: ClusterFacts;
  readonly isRemoved: boolean;
  readonly before: Side;
  readonly after: Side;
  readonly unread: readonly Skipped[];
}

type File = readonly [path: string, text: string];

const byCluster = (files: Iterable<File>): Map<string, File[]> => groupBy(files, ([path]) => clusterOf(path));

/** Both sides of each cluster in which a file differs. Of the others, nothing is read from Git. */
export async function touchedClusters(
  base: BaseDist,
  head: HeadDist,
  only?: readonly string[],
): Promise<TouchedCluster[]> {
  const foreign = head.foreign.map((path): File => [
    path,
    readFileSync(join(head.root, inDist(path)), 'utf8'),
  ]);
  const [headFiles, foreignFiles] = [byCluster([...head.generated, ...foreign]), byCluster(foreign)];
  const isTouched = (name: string): boolean => {
    const files = headFiles.get(name) ?? [];
    return files.length !== base.pathsOf(name).length || files.some(([path, text]) => !base.had(path, text));
  };
  const names = (only ?? [...new Set([...base.clusters, ...headFiles.keys()])])
    .filter(isTouched)
    .sort(compareText);
  const baseFiles = byCluster(await base.read(names.flatMap((name) => base.pathsOf(name))));
  return names.map((name) => {
    const model = head.models.get(name);
    const unread: Skipped[] = [];
    const added = readSide(name, foreignFiles.get(name) ?? [], unread);
    return {
      facts: model?.facts ?? clusterFacts(name, {}),
      isRemoved: model === undefined,
      before: readSide(name, baseFiles.get(name) ?? [], unread),
      after: {
        resources: [...(model?.resources ?? []), ...added.resources],
        releases: [...(model?.releases ?? []), ...added.releases],
      },
      unread,
    };
  });
}
