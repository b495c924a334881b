import { forEachScalar, isList, sameData, startsWith, valueAt, type Path } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { Release, Render, RenderedRelease } from '../../core/model/release';
import type { ClusterRenderer } from '../load/helm/cluster-renderer';
import { entriesIn, type ValueEntry } from '../load/helm/value-leaves';
import { fileOfValue } from '../rules/releases/shared-values';
import { pitfallOf } from '../rules/releases/value-pitfall';

/* Finding dead values takes many renders, so a review tries only the values that the change may have made dead. */

/** Whether the base has this value in the file from which a new release reads it. */
function isInherited(release: Release, path: Path, { before, changedFiles }: Comparison): boolean {
  const file = fileOfValue(release, path);
  if (file === undefined || release.application.component) return false;
  // A finding's file is relative to the working directory, and a changed file to the top of the checkout.
  const tail = `/${file.replace(/^(\.\.\/)+/, '')}`;
  const isChanged = changedFiles.some(
    ({ path: changed }) => `/${changed}`.endsWith(tail) || tail.endsWith(`/${changed}`),
  );
  return (
    !isChanged ||
    before.releases.some((old) => valueAt(old.values, path) !== undefined && fileOfValue(old, path) === file)
  );
}

/**
 * Whether a value is new. Another string or number in place of one that the chart was given before is not: if that had no
 * effect, the fault is old. A default, or an empty value, was never tried.
 */
function isNewValue([path, value]: ValueEntry, { release, keys }: RenderedRelease): boolean {
  const oldValue = valueAt(release.values, path);
  if (oldValue === undefined) return true;
  if (sameData(oldValue, value)) return false;
  const isScalar = typeof value !== 'object' && typeof value === typeof oldValue;
  return !isScalar || !oldValue || sameData(oldValue, valueAt(keys.defaults, path));
}

/** Whether the new chart may have stopped reading a value. A chart in the repository often keeps the default of such a key. */
function mayBeDropped(
  [path, value]: ValueEntry,
  old: RenderedRelease,
  { release, keys }: RenderedRelease,
): boolean {
  if (keys === old.keys) return false;
  const names = path.map(String);
  if (isList(value)) forEachScalar(value, (_, inside) => names.push(...inside.map(String)));
  const list = release.localChart ? 'namesRead' : 'names';
  return (
    (!keys.knows(path) && old.keys.knows(path)) ||
    names.some((name) => old.keys[list].has(name) && !keys[list].has(name))
  );
}

/** Whether another value may have set off a pitfall of a driver. */
function mayMeetPitfall([path]: ValueEntry, old: RenderedRelease, { release }: RenderedRelease): boolean {
  return pitfallOf(path, release) !== undefined && !sameData(release.values, old.release.values);
}

const deadValuesOf = (render: RenderedRelease | undefined): readonly Path[] =>
  typeof render?.deadValues === 'object' ? render.deadValues : [];

/** The working tree's cluster, with the dead values that the change brings. */
export async function withNewDeadValues(comparison: Comparison, helm: ClusterRenderer): Promise<Cluster> {
  const formerRelease = new Map(
    [...comparison.releases, ...comparison.renamed].map(({ before, after }) => [after, before]),
  );
  const formerIn = (base: Cluster): ((release: Release) => RenderedRelease | undefined) => {
    const renders = new Map<Release | undefined, RenderedRelease>(
      base.rendered.map((render) => [render.release, render]),
    );
    return (release) => renders.get(formerRelease.get(release));
  };
  const formerOf = formerIn(comparison.before);
  const context = new Set(comparison.after.context);

  const after = await helm.probe(comparison.after, (render) => {
    const { release } = render;
    const old = formerOf(release);
    const isSuspect = (entry: ValueEntry): boolean =>
      old
        ? isNewValue(entry, old) || mayBeDropped(entry, old, render) || mayMeetPitfall(entry, old, render)
        : isList(entry[1]) || !isInherited(release, entry[0], comparison);
    return context.has(release)
      ? []
      : entriesIn(release.values)
          .filter(isSuspect)
          .map(([path]) => path);
  });

  const deadNow = new Map(
    after.rendered.map((render) => [formerRelease.get(render.release), deadValuesOf(render)]),
  );
  const before = await helm.probe(comparison.before, ({ release }) => {
    const dead = deadNow.get(release) ?? [];
    const paths = dead.length === 0 ? [] : entriesIn(release.values).map(([path]) => path);
    return paths.filter((path) => dead.some((deadPath) => startsWith(deadPath, path)));
  });
  const probedFormerOf = formerIn(before);
  const renders = after.renders.map((render): Render => {
    if (render.state !== 'rendered' || typeof render.deadValues !== 'object') return render;
    const old = probedFormerOf(render.release);
    const isOld = (path: Path): boolean =>
      old
        ? deadValuesOf(old).some((oldPath) => sameData(oldPath, path))
        : isInherited(render.release, path, comparison);
    return { ...render, deadValues: render.deadValues.filter((path) => !isOld(path)), formerKeys: old?.keys };
  });
  const isProbed = renders.some((render) => render.state === 'rendered' && render.deadValues !== undefined);
  return isProbed ? after.with({ renders }) : comparison.after;
}
