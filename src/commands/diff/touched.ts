import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { planCluster } from '../../../charts/plan';
import { compareText, groupBy, sameData, unique } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { withoutLine } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Repository } from '../../load/config/repository';
import { SETTINGS_FILE } from '../../load/config/settings';
import type { Base } from '../../generate/base';
import { readDist } from '../../generate/cluster';
import { clusterOf, DIST, inDist, roleOf } from '../../generate/files';
import { withForeignFiles, type GeneratedCluster } from '../../generate/generate';
import { listGit } from '../../load/tree/git';
import type { EditedCharts } from './edited-charts';

/** The working tree, whose `dist/` is known to be current. */
export interface Head {
  readonly repository: Repository;
  readonly generated: ReadonlyMap<string, GeneratedCluster>;
  /** The paths of the files that people added. */
  readonly foreign: readonly string[];
  readonly charts: EditedCharts;
}

/** The generated files that Git ignores, and that Argo CD therefore never gets, by cluster. */
async function ignoredFiles({ repository, generated }: Head): Promise<Map<string, [string, ...string[]]>> {
  const ignored = await listGit(repository.tree.root, ['ls-files', '-z', '-oi', '--exclude-standard', DIST]);
  const paths = ignored.map((file) => file.slice(DIST.length + 1));
  return groupBy(
    paths.filter((path) => roleOf(path) && generated.has(clusterOf(path))),
    clusterOf,
  );
}

/** Why the base may not be what runs in the cluster. */
function doubtOf(
  { written, releases }: Cluster,
  hasInput: boolean,
  { candidates }: Base,
): string | undefined {
  if (written.length > 0)
    return hasInput || releases.length === 0
      ? undefined
      : 'The cluster has no usable input, so what its charts rendered is not known.';
  if (hasInput) return 'The cluster has its input, and no files in dist/ to compare with.';
  return candidates.length > 0 ? `The repository may have been any of ${candidates.join(', ')}.` : undefined;
}

/** Both sides of each cluster whose files, facts or charts differ. Of the others, nothing is read from Git. */
export async function touchedClusters(
  base: Base,
  head: Head,
  only?: readonly string[],
): Promise<Required<Pair<Cluster>>[]> {
  const { tree, settings } = head.repository;
  const foreign = groupBy(head.foreign, clusterOf);
  const textOf = (file: string): string => readFileSync(join(tree.root, file), 'utf8');
  const ignored = await ignoredFiles(head);
  // What people add may read any file of the repository.
  const hasSameFiles = (name: string): boolean => {
    const generated = head.generated.get(name);
    if (foreign.has(name) || ignored.has(name) || (generated && head.charts.reach(generated.cluster)))
      return false;
    return base.hadFiles(
      name,
      (generated?.files ?? []).map(({ path, text }) => [path, text] as const),
    );
  };
  // Facts such as `kubernetes` change what a chart renders, and leave no trace in `dist/`.
  const isUnchanged = (file: string | undefined): boolean =>
    file === undefined || base.tree.had(posix.normalize(file), textOf(file));
  const hasSameSettings = settings.entry === undefined && isUnchanged(SETTINGS_FILE);
  const inputs = new Map(head.repository.clusters.map(({ name, file }) => [name, file]));
  const hasSameInput = (name: string): boolean =>
    hasSameSettings &&
    isUnchanged(inputs.get(name)) &&
    (head.generated.get(name)?.inputs ?? []).every(isUnchanged) &&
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
  return base.read(plans, head.repository.drivers).map((before) => {
    const { facts, uncheckedInputs } = before;
    const generated = head.generated.get(facts.name);
    const after = generated
      ? withForeignFiles(generated, tree, head.foreign)
      : readDist(tree, facts, foreign.get(facts.name) ?? [], {});
    const subject = withoutLine({ cluster: facts.name, target: `Cluster/${facts.name}` });
    const reads = (path: string): boolean => `/${path}`.includes(`/${inDist(facts.name)}/`);
    const doubt = generated && doubtOf(before, known.has(facts.name), base);
    const hidden = ignored.get(facts.name)?.[0];
    const unseen = hidden && `Git ignores ${inDist(hidden)}, so neither the base nor Argo CD has it.`;
    return {
      before: head.charts.restore(
        doubt && !unseen
          ? before.with({ uncheckedInputs: [...uncheckedInputs, { subject, reason: doubt, reads }] })
          : before,
      ),
      after: unseen
        ? after.with({ uncheckedInputs: [...after.uncheckedInputs, { subject, reason: unseen, reads }] })
        : after,
    };
  });
}
