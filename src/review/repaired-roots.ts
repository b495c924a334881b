import { UncheckedError } from '../../core/errors';
import type { Location } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { ApplicationLoader } from '../load/sources/application-loader';
import type { ApplicationGraph } from '../load/sources/discovery';
import { buildRoots } from '../load/sources/root-builds';
import type { RootFiles, RootSet } from '../load/sources/root-set';
import type { Graphs } from './affected-applications';
import type { Review } from './review';
import { commitLogOf } from './history/commits';

/* Nobody can apply a root that does not parse or render, so the cluster has its last version that did. */

/**
 * The last sound version of a root that `reads` these files. If there never was one, the `repaired` version stands for
 * it, so that the rest of the change is still compared. Undefined if history cannot tell.
 */
async function lastSound<T>(
  { atCommit }: RootSet,
  review: Review,
  root: { reads: (path: string) => boolean; repaired: T; ifSound: (past: RootSet) => Promise<T | undefined> },
): Promise<T | undefined> {
  const { commits, whyIncomplete } = await commitLogOf(review);
  const edits = commits.filter(({ files }) => files.some(root.reads));
  for (const { id } of edits.slice(1, LIMITS.pastCommits)) {
    try {
      const version = atCommit && (await root.ifSound(await atCommit(id)));
      if (!atCommit || version) return version;
    } catch {
      return undefined;
    }
  }
  return whyIncomplete === undefined && edits.length <= LIMITS.pastCommits ? root.repaired : undefined;
}

async function withRepairedFile(path: string, graphs: Graphs, review: Review): Promise<RootSet | undefined> {
  const base = graphs.before.loader.rootSet;
  const isInFile = ({ file }: Location): boolean =>
    file !== undefined && base.repositories.checkout.pathOf(file) === path;
  const objectsIn = ({ files }: RootSet): RootFiles['resources'] | undefined =>
    files.findings.some(isInFile) ? undefined : files.resources.filter((item) => isInFile(item.locate([])));
  const repaired = objectsIn(graphs.after.loader.rootSet);
  if (objectsIn(base) || !repaired?.length) return undefined;
  const applied = await lastSound(base, review, {
    reads: (file) => file === path,
    repaired,
    ifSound: (past) => Promise.resolve(objectsIn(past)),
  });
  if (!applied) return undefined;
  const resources = [...base.files.resources.filter((item) => !isInFile(item.locate([]))), ...applied];
  const findings = base.files.findings.filter((finding) => !isInFile(finding));
  return { ...base, files: { ...base.files, resources, findings } };
}

/** A chart that was only found may render with values that Git lacks, but not if a template does not parse. */
const isSurelyBroken = (failure?: UncheckedInput): boolean =>
  failure !== undefined && (failure.isBroken === true || failure.reason.startsWith('parse error'));

async function withRepairedBuild(
  { file, source, resources, failure }: ApplicationGraph['builds'][number],
  { before, after }: Graphs,
  review: Review,
): Promise<RootSet | undefined> {
  const { rootSet: base, renderers } = before.loader;
  const repaired = after.builds.find((build) => build.file === file && !build.failure);
  if (!isSurelyBroken(failure) || resources.length > 0 || !repaired) return undefined;
  const applied = await lastSound(base, review, {
    reads: source.reads,
    repaired: repaired.resources,
    ifSound: async (past) => {
      const build = (await buildRoots(new ApplicationLoader(past, renderers))).find(
        (old) => old.file === file,
      );
      if (build?.failure && !isSurelyBroken(build.failure)) throw new UncheckedError(build.failure.reason);
      return build?.failure ? undefined : build?.resources;
    },
  });
  return applied && { ...base, appliedBuilds: new Map([...(base.appliedBuilds ?? []), [file, applied]]) };
}

/** The base with the last sound version of a root that the change repairs. Undefined if there is nothing to put back. */
export async function withRepairedRoot(graphs: Graphs, review: Review): Promise<RootSet | undefined> {
  const { builds, unusableFiles } = graphs.before;
  for (const build of builds) {
    const base = await withRepairedBuild(build, graphs, review);
    if (base) return base;
  }
  const unreadRoots = unusableFiles.filter(({ mayReadAnyFile }) => mayReadAnyFile);
  for (const { path } of review.changedFiles.files) {
    const base =
      unreadRoots.some(({ reads }) => reads?.(path)) && (await withRepairedFile(path, graphs, review));
    if (base) return base;
  }
  return undefined;
}
