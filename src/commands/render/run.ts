import { unique } from '../../../core/data';
import { isFinding, isUnchecked } from '../../../core/finding';
import { count } from '../../../core/text';
import { failuresOf } from '../../load/helm/cluster-renderer';
import { followAll, type SourceOptions } from '../../load/sources';
import type { ApplicationNode } from '../../load/sources/application-node';
import { coverageOf, gapOf, renderAll } from '../../load/sources/coverage';
import type { Scope } from '../../load/sources/scope';
import { renderFailed } from '../../rules/releases/render-failed';
import { nothingToFollow } from '../nothing-to-follow';
import type { Report } from '../report';
import { objectsOf, writeObjects } from './output';
import { judgeWith } from '../../rules/judge';

export interface RenderOptions extends SourceOptions {
  readonly output?: string;
}

/** One line of the tree. */
export interface RenderedBranch {
  readonly name: string;
  readonly depth: number;
  readonly isSet: boolean;
  readonly cluster: string;
  readonly objects: number;
  readonly reason?: string;
}

export interface RenderReport extends Report {
  readonly tree: readonly RenderedBranch[];
}

/** Follows and renders every Application, and judges nothing. */
export async function runRender(scope: Scope, flags: RenderOptions): Promise<RenderReport> {
  const followed = await followAll(scope.paths, scope.cwd, { ...scope.options, ...flags });
  const clusters = await renderAll(followed);
  const branches = followed.instances.flatMap((installation) => installation.nodes);
  const outcomes = unique([
    ...scope.findings,
    ...followed.findings,
    ...followed.skipped,
    ...clusters.flatMap((cluster) => judgeWith(cluster, [renderFailed])),
  ]);
  if (branches.length === 0 && !outcomes.some(isFinding))
    throw nothingToFollow(scope.paths, outcomes.filter(isUnchecked));
  const files = flags.output === undefined ? undefined : writeObjects(flags.output, branches, clusters);
  const applications = coverageOf(followed, clusters);
  const lineOf = (branch: ApplicationNode): RenderedBranch => ({
    name: branch.resource.name,
    depth: branch.depth - 1,
    isSet: branch.isSet,
    cluster: branch.resource.cluster === branch.home ? '' : branch.resource.cluster,
    objects: objectsOf(branch, clusters).length,
    reason: gapOf(branch, clusters),
  });
  return {
    findings: outcomes.filter(isFinding),
    waived: [],
    skipped: outcomes.filter(isUnchecked),
    failures: failuresOf(clusters),
    tree: branches.map(lineOf),
    summary: `${applications.filter(({ rendered }) => rendered).length} of ${count(applications.length, 'Application')} rendered${files ? `, ${count(files.length, 'file')} written` : ''}.`,
    data: { applications, files, renders: followed.follower.surroundings.renderer.counts },
  };
}
