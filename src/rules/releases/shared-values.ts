import { findPath, valueAt, type Path } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, RenderedRelease } from '../../../core/model/release';
import { nearest } from '../../../core/suggest';

export const fileOfValue = (release: Release, path: Path): string | undefined =>
  release.locate(['values', ...path]).file;

/** Whether the value comes from one of `valueFiles`, which other tools may read too. */
function isInValuesFile(release: Release, path: Path): boolean {
  const { application, source, localChart } = release;
  const file = fileOfValue(release, path);
  if (application.component || source.helm.valueFiles.length === 0 || file === undefined) return false;
  const isOfUmbrella = localChart !== undefined && `${localChart}/values.yaml`.endsWith(`/${file}`);
  return file !== application.locate([]).file && !isOfUmbrella;
}

/** Whether the Application's set or another chart is seen to use the key. */
function hasOtherReader(release: Release, path: Path, { rendered }: Cluster): boolean {
  const key = path.join('.');
  const refersToKey = (scalar: unknown): boolean =>
    String(scalar)
      .match(/\{\{[^{}]*\}\}/g)
      ?.some((action) => action.split(/[^\w.-]+/).some((word) => word.replace(/^\./, '') === key)) ?? false;
  return (
    findPath(release.application.generatedBy?.object.spec, refersToKey) !== undefined ||
    rendered.some(
      (other) =>
        other.release !== release &&
        other.keys.knows(path) &&
        fileOfValue(other.release, path) === fileOfValue(release, path),
    )
  );
}

/** Whether the key is a near miss of one of the chart's, or is at the wrong depth while the right one is not set. */
function isNearMiss({ release, keys }: RenderedRelease, path: Path): boolean {
  const meant = keys.suggest(path);
  if (!meant) return false;
  const depth = keys.knownDepth(path);
  const [key, meantKey] = [String(path[depth]), String(meant[depth])];
  if (meant.includes(key) || keys.names.has(key)) return valueAt(release.values, meant) === undefined;
  const lettersOf = (word: string): string => word.split('').sort().join('');
  return (
    lettersOf(key) === lettersOf(meantKey) || nearest(key, [meantKey], key.length > 5 ? 2.5 : 1) !== undefined
  );
}

/** Whether a key that the chart lacks may be meant for something else that reads the same values file. */
export function mayBeForOtherReader(rendered: RenderedRelease, path: Path, cluster: Cluster): boolean {
  const { release, formerKeys } = rendered;
  if (formerKeys?.knows(path) || !isInValuesFile(release, path)) return false;
  return !isNearMiss(rendered, path) || hasOtherReader(release, path, cluster);
}
