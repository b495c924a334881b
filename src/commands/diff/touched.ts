import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { planCluster } from '../../../charts/plan';
import { compareText, groupBy, sameData, unique } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Repository } from '../../load/config/repository';
import { SETTINGS_FILE } from '../../load/config/settings';
import type { Base } from '../../load/dist/base';
import { readDist } from '../../load/dist/cluster';
import { clusterOf, inDist } from '../../load/dist/files';
import { withForeignFiles, type GeneratedCluster } from '../../load/dist/generate';

/** The working tree, whose `dist/` is known to be current. */
export interface Head {
  readonly repository: Repository;
  readonly generated: ReadonlyMap<string, GeneratedCluster>;
  /** The paths of the files that people added. */
  readonly foreign: readonly string[];
}

/** Both sides of each cluster whose files or facts differ. Of the others, nothing is read from Git. */
export async function touchedClusters(
  base: Base,
  head: Head,
  only?: readonly string[],
): Promise<Required<Pair<Cluster>>[]> {
  const { tree, settings } = head.repository;
  const foreign = groupBy(head.foreign, clusterOf);
  const textOf = (file: string): string => readFileSync(join(tree.root, file), 'utf8');
  const hasSameFiles = (name: string): boolean =>
    base.hadFiles(name, [
      ...(head.generated.get(name)?.files ?? []).map(({ path, text }) => [path, text] as const),
      ...(foreign.get(name) ?? []).map((path) => [path, textOf(inDist(path))] as const),
    ]);
  // Facts such as `kubernetes` change what a chart renders, and leave no trace in `dist/`.
  const isUnchanged = (file: string | undefined): boolean =>
    file === undefined || base.tree.had(posix.normalize(file), textOf(file));
  const hasSameSettings = settings.entry === undefined && isUnchanged(SETTINGS_FILE);
  const inputs = new Map(head.repository.clusters.map(({ name, file }) => [name, file]));
  const hasSameInput = (name: string): boolean =>
    hasSameSettings &&
    isUnchanged(inputs.get(name)) &&
    isUnchanged(head.generated.get(name)?.plan.config.infraOutputs);

  const names = unique(only ?? [...base.clusters, ...head.generated.keys(), ...foreign.keys()]).sort(
    compareText,
  );
  const changed = new Set(names.filter((name) => !hasSameFiles(name)));
  const suspects = names.filter((name) => changed.has(name) || !hasSameInput(name));
  const known = await base.plans(suspects);
  const plans = suspects
    .map((name) => known.get(name) ?? head.generated.get(name)?.plan ?? planCluster(name, {}))
    .filter(
      ({ facts }) =>
        changed.has(facts.name) ||
        !known.has(facts.name) ||
        !sameData(facts, head.generated.get(facts.name)?.plan.facts),
    );
  return base.read(plans).map((before) => {
    const { facts, written, unread } = before;
    const generated = head.generated.get(facts.name);
    const guessed = {
      cluster: facts.name,
      target: `Cluster/${facts.name}`,
      reason: 'The base has no usable input for the cluster, so its facts are taken to be unchanged.',
    };
    return {
      before:
        known.has(facts.name) || !generated || written.length === 0
          ? before
          : before.with({ unread: [...unread, guessed] }),
      after: generated
        ? withForeignFiles(generated, tree, head.foreign)
        : readDist(tree, facts, foreign.get(facts.name) ?? [], {}),
    };
  });
}
