import { sameData } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Release, Render, RenderedRelease } from '../../core/model/release';
import { isCrd, type ApplicationResource, type Resource } from '../../core/model/resource';
import type { ChangedFile, UncheckedInput } from '../../core/model/unchecked-input';
import { isVersion, isVersionRange } from '../../core/version-ranges';
import { compareVersions } from '../../core/versions';
import type { ClusterRenderer } from '../load/helm/cluster-renderer';
import { FetchFailure, Missing, Unreachable } from '../load/helm/fetch-failure';
import { ReleaseRenderer } from '../load/helm/release-renderer';
import { fetchedParts, repositoriesOf, SubstitutingStore } from '../load/helm/substitutes';
import { holdsOrMountsData, valuesAskForStorage } from './data-marks';

/*
 * Versions are withdrawn, and repositories move or close. The cluster goes on running what the base had, so the change
 * that leaves such a chart must have a way through, and must not pass unseen.
 */

interface Change {
  readonly base: Cluster;
  readonly head: Cluster;
  readonly changedFiles: readonly ChangedFile[];
  readonly helm: ClusterRenderer;
}

/** Argo CD cannot resolve such a version in a Helm repository. A registry's tags and Git's may be any word. */
const hasInvalidVersion = ({ address: { repo, chart }, revision }: Release): boolean =>
  chart !== undefined &&
  /^https?:/.test(repo) &&
  revision !== '' &&
  !isVersion(revision) &&
  !isVersionRange(revision);

const applicationIn = ({ applications }: Cluster, target: string): ApplicationResource | undefined =>
  applications.find((application) => application.target === target);

/** The same chart in the working tree: in the same Application, or in a new one if that is gone. */
function successorOf(release: Release, { base, head }: Change): Render | undefined {
  const stays = applicationIn(head, release.target) !== undefined;
  const candidates = head.renders.filter(
    ({ release: { chartName, target } }) =>
      chartName === release.chartName && (stays ? target === release.target : !applicationIn(base, target)),
  );
  return candidates.find((render) => render.release.releaseName === release.releaseName) ?? candidates[0];
}

/** Old versions are withdrawn, so a version above the one that replaces it is taken for a typo. */
const isMistypedVersion = (release: Release, failure: FetchFailure, successor?: Release): boolean =>
  hasInvalidVersion(release) ||
  (failure instanceof Missing &&
    successor?.address.repo === release.address.repo &&
    compareVersions(release.revision, successor.revision) > 0);

/** Whether its objects stay in the cluster, and no new Application takes their place. */
function isLeftBehind({ application, target }: Release, { base, head }: Change): boolean {
  const isReplacement = (other: ApplicationResource): boolean =>
    other.destinationNamespace === application.destinationNamespace && !applicationIn(base, other.target);
  return !application.cascades && !applicationIn(head, target) && !head.applications.some(isReplacement);
}

/** The first step of a removal that keeps the data. It syncs nothing, so it needs no chart. */
function onlyDropsCascade({ application, target, reads }: Release, change: Change): boolean {
  const [before, after] = [applicationIn(change.base, target), applicationIn(change.head, target)];
  return (
    application.cascades &&
    after?.cascades === false &&
    sameData(before?.object.spec, after.object.spec) &&
    !change.changedFiles.some(({ path }) => reads?.(path))
  );
}

/** Kustomize builds the objects of a chart that it inflates. */
const objectsOf = ({ release, resources }: RenderedRelease, { written }: Cluster): readonly Resource[] =>
  release.isInflated ? written.filter(({ renderedBy }) => renderedBy === release) : resources;

/** What the Application has in the working tree, if it still reads the same OCI artifact, and that is no chart. */
function objectsOfArtifact({ address, target }: Release, { head }: Change): Resource[] | undefined {
  const stays = applicationIn(head, target)?.sources.some(({ repoURL }) => repoURL === address.repo);
  if (!stays || !address.repo.startsWith('oci://')) return undefined;
  const objects = head.written.filter(({ owner }) => owner?.target === target);
  return objects.length > 0 ? objects : undefined;
}

async function explained(render: Render, change: Change): Promise<Render> {
  if (render.state === 'rendered' || !(render.failure instanceof FetchFailure)) return render;
  const { release, failure } = render;
  const { base, head, helm } = change;
  const successor = successorOf(release, change);
  const skipped = { state: 'skipped', release, reason: failure.message } as const;
  const next = successor?.state === 'rendered' ? successor : undefined;
  const nextChart = next && (await helm.store.chartOf(next.release));
  // A repository that the working tree still uses is not gone, so the next run may get the chart from it.
  const outage = failure instanceof Unreachable ? failure.outageOf : undefined;
  const isOutage = next && nextChart && repositoriesOf(next.release, nextChart).some((url) => url === outage);
  if (isOutage) return render;
  if (successor && !next) return { ...skipped, losesNothing: onlyDropsCascade(release, change) };

  const crds = base.resources.filter(isCrd).flatMap(({ apis }) => apis);
  const renderFrom = (store: SubstitutingStore): Promise<Render> =>
    new ReleaseRenderer(store, helm.tools).render(release, base.facts, crds);
  const fromCache = await renderFrom(new SubstitutingStore(helm.tools));
  if (fromCache.state === 'rendered') return fromCache;
  // As a broken chart, it makes history tell what runs.
  const staysBehind = !successor && isLeftBehind(release, change);
  if (isMistypedVersion(release, failure, next?.release) || (staysBehind && failure instanceof Missing))
    return { ...skipped, state: 'failed' };
  if (staysBehind) return { ...skipped, losesNothing: !base.isComplete };

  const objects = next ? objectsOf(next, head) : objectsOfArtifact(release, change);
  const losesNothing = objects?.some(holdsOrMountsData) === false && !valuesAskForStorage(release.values);
  const successors = nextChart && new Map(fetchedParts(next.release, nextChart));
  const guess = successors && (await renderFrom(new SubstitutingStore(helm.tools, successors)));
  if (guess?.state !== 'rendered') return { ...skipped, losesNothing };
  return {
    ...guess,
    whySubstituted: failure.message,
    losesNothing: losesNothing && !objectsOf(guess, base).some(holdsOrMountsData),
  };
}

/** The same for a kustomization, an artifact or a chart of Applications. It is not judged, and can be waived. */
function explainedInput(input: UncheckedInput, { head }: Change): UncheckedInput {
  const { subject, failure } = input;
  const failsInHead = head.uncheckedInputs.some(
    (other) => other.subject.target === subject.target && other.failure !== undefined,
  );
  return failure instanceof FetchFailure && !failsInHead ? { ...input, failure: undefined } : input;
}

/** Both sides of a change, where what the base cannot fetch is no longer a failure of this machine. */
export async function withMissingCharts(change: Change): Promise<{ base: Cluster; head: Cluster }> {
  const { base, head } = change;
  const hasFailure = (part: Render | UncheckedInput): boolean =>
    'failure' in part && part.failure instanceof FetchFailure;
  if (![...base.renders, ...base.uncheckedInputs].some(hasFailure)) return { base, head };
  const renders = await Promise.all(base.renders.map((render) => explained(render, change)));
  const uncheckedInputs = base.uncheckedInputs.map((input) => explainedInput(input, change));
  const unsynced = base.releases.filter((release) => onlyDropsCascade(release, change));
  const excused = (render: Render): Render =>
    render.state !== 'rendered' &&
    render.failure instanceof FetchFailure &&
    unsynced.some(({ target }) => target === render.release.target)
      ? { state: 'skipped', release: render.release, reason: render.failure.message }
      : render;
  return {
    base: base.with({ renders, uncheckedInputs }),
    head: head.with({ renders: head.renders.map(excused) }),
  };
}
