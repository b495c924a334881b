import { WAVES } from '../../../charts/objects/metadata';
import { waveOf } from '../../../core/argocd/names';
import { groupBy } from '../../../core/data';
import { isApplication, isProject, isStorageClass } from '../../../core/model/resource';
import { livesWithArgocd } from '../../generate/files';
import { configOf, type Desired, type Manifest } from '../synth/desired';
import { isSameRepo } from './pushed';

const FIRST_KINDS = ['Namespace', 'CustomResourceDefinition'];

/** The stages follow the sync waves of the root. A folder's objects come just before the Application that takes them over. */
function stageOf(manifest: Manifest): number {
  if (manifest.owner === undefined) return Infinity;
  // A chart's own claim may wait for the class, which needs no driver. A snapshot class needs its CRD.
  if (manifest.folder === 'classes' && isStorageClass(manifest)) return WAVES.namespaces + 0.5;
  if (!livesWithArgocd(manifest)) return waveOf(manifest.owner.object) - 0.5;
  return isProject(manifest) ? WAVES.projects : waveOf(manifest.object);
}

/** All of a stage is applied, and all its Applications are ready, before the next one starts. The root comes last. */
export function inStages(manifests: readonly Manifest[]): Manifest[][] {
  const kindRank = ({ kind }: Manifest): number => FIRST_KINDS.indexOf(kind) >>> 0;
  const sorted = manifests.toSorted(
    (a, b) => stageOf(a) - stageOf(b) || waveOf(a.object) - waveOf(b.object) || kindRank(a) - kindRank(b),
  );
  return [...groupBy(sorted, (manifest) => String(stageOf(manifest))).values()];
}

/** The Applications that read this repository, the Applications that depend on them, and the projects of both. */
export function needingPush(desired: Desired): Manifest[] {
  const ofArgocd = inStages(desired.manifests.filter(livesWithArgocd)).flat();
  const held: Manifest[] = [];
  for (const application of ofArgocd.filter(isApplication)) {
    const needs = configOf(desired, application)?.dependsOn ?? [];
    const isBlocked = held.some(({ component }) => component && needs.includes(component.name));
    if (isBlocked || application.sources.some(({ repoURL }) => isSameRepo(repoURL, desired.repo.url)))
      held.push(application);
  }
  return ofArgocd.filter((manifest) => held.some(({ name }) => name === manifest.name));
}
