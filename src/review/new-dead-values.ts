import { sameData, valueAt, type Path } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { Release, Render } from '../../core/model/release';
import { fileOfValue } from '../rules/releases/shared-values';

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

/** Keeps only the dead values that the change brings. `before` and `after` are the two sides with their dead values. */
export function withNewDeadValues(before: Cluster, after: Cluster, comparison: Comparison): Cluster {
  const renders = after.renders.map((render): Render => {
    if (render.state !== 'rendered' || typeof render.deadValues !== 'object') return render;
    const { release } = render;
    const pair = [...comparison.renamed, ...comparison.releases].find((each) => each.after === release);
    const old = before.rendered.find((each) => each.release === pair?.before);
    const oldPaths = typeof old?.deadValues === 'object' ? old.deadValues : [];
    const isOld = (path: Path): boolean =>
      old ? oldPaths.some((oldPath) => sameData(oldPath, path)) : isInherited(release, path, comparison);
    return { ...render, deadValues: render.deadValues.filter((path) => !isOld(path)), formerKeys: old?.keys };
  });
  return after.with({ renders });
}
