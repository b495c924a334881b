import { WAVES } from '../../../charts/objects/waves';
import { waveOf } from '../../../core/argocd/names';
import { groupBy, textAt } from '../../../core/data';
import type { GeneratedFile } from '../../load/generated/files';
import { configOf, isApplication, type Desired } from '../live/desired';
import { isSameRepo } from './pushed';

const FIRST_KINDS = ['Namespace', 'CustomResourceDefinition'];

/** The root's waves. A folder's objects come just before the Application that takes them over. */
function stageOf(file: GeneratedFile): number {
  const { folder = 'apps', object } = file.resource;
  if (folder !== 'root' && folder !== 'apps') return WAVES[folder] - 0.5;
  if (object.kind === 'AppProject') return WAVES.projects;
  return folder === 'root' ? Infinity : waveOf(file.resource.object);
}

/** All of a stage is applied, and all its Applications are ready, before the next one starts. */
export function inStages(files: readonly GeneratedFile[]): GeneratedFile[][] {
  const kindRank = ({ resource }: GeneratedFile): number => FIRST_KINDS.indexOf(resource.object.kind) >>> 0;
  const sorted = files.toSorted(
    (a, b) =>
      stageOf(a) - stageOf(b) ||
      waveOf(a.resource.object) - waveOf(b.resource.object) ||
      kindRank(a) - kindRank(b),
  );
  return [...groupBy(sorted, (file) => String(stageOf(file))).values()];
}

/** The Applications that read this repository, those that depend on them, and the projects of both. */
export function needingPush(desired: Desired): Set<GeneratedFile> {
  const { files, repo } = desired;
  const held = new Set<GeneratedFile>();
  const applications = inStages(files.filter(({ resource }) => isApplication(resource))).flat();
  for (const file of applications) {
    const { object } = file.resource;
    const needs = configOf(desired, file.resource)?.dependsOn ?? [];
    const isBlocked = [...held].some(({ resource }) => needs.includes(resource.component?.name ?? ''));
    if (isBlocked || isSameRepo(textAt(object, 'spec.source.repoURL') ?? '', repo.url)) held.add(file);
  }
  const projects = [...held].map(({ resource }) => resource.target.replace(/^Application/, 'AppProject'));
  return new Set([...held, ...files.filter(({ resource }) => projects.includes(resource.target))]);
}
