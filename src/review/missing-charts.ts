import validRange from 'semver/ranges/valid';
import type { Cluster } from '../../core/model/cluster';
import type { Release, Render } from '../../core/model/release';
import { compareVersions } from '../../core/versions';
import { FetchFailure, Missing } from '../load/helm/fetch-failure';

/** Argo CD cannot resolve such a version in a Helm repository. A registry's tags and Git's may be any word. */
const hasInvalidVersion = ({ address: { repo, chart }, revision }: Release): boolean =>
  chart !== undefined &&
  /^https?:/.test(repo) &&
  !revision.includes('!=') &&
  validRange(revision.replaceAll(',', ' '), { loose: true }) === null;

/**
 * A chart that its repository lacks is no fault of this machine, and must not keep a change from repairing the base.
 * It counts as broken, so that history tells what runs, unless it may have been synced before it was withdrawn. Old
 * versions are withdrawn, so a version above the one that replaces it is taken for a typo.
 */
export function withMissingCharts(base: Cluster, head: Cluster): Cluster {
  const explained = (render: Render): Render => {
    if (render.state === 'rendered' || !(render.failure instanceof FetchFailure)) return render;
    const { release, failure } = render;
    const isInvalid = hasInvalidVersion(release);
    if (!isInvalid && !(failure instanceof Missing)) return render;
    const successor = head.releases.find(
      ({ target, chartName }) => target === release.target && chartName === release.chartName,
    );
    const isTypo =
      isInvalid ||
      (successor?.address.repo === release.address.repo &&
        compareVersions(release.revision, successor.revision) > 0);
    const isOrphaned =
      !release.application.cascades && !head.applications.some(({ target }) => target === release.target);
    return { state: isTypo || isOrphaned ? 'failed' : 'skipped', release, reason: failure.message };
  };
  const renders = base.renders.map(explained);
  return renders.some((render, index) => render !== base.renders[index]) ? base.with({ renders }) : base;
}
