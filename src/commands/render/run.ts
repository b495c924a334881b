import { unique } from '../../../core/data';
import { isFinding, isUnchecked } from '../../../core/finding';
import { count } from '../../../core/text';
import type { ApplicationNode } from '../../load/sources/application-node';
import {
  coverageOf,
  createRenderers,
  failuresOf,
  nodesOf,
  renderClusters,
  whyUnrendered,
} from '../../load/sources/rendering';
import { nothingToFollow, type LoadFlags, type Scope } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';
import { isMalformed } from '../../rules';
import { judgeWith } from '../../rules/judge';
import { renderFailed } from '../../rules/releases/render-failed';
import type { Report } from '../report';
import { objectsOf, writeObjects } from './output';

export interface RenderOptions extends LoadFlags {
  readonly output?: string;
}

/** One line of the tree of Applications. */
export interface TreeLine {
  readonly name: string;
  readonly depth: number;
  readonly isSet: boolean;
  /** Empty if it syncs to the cluster that it is in. */
  readonly cluster: string;
  readonly objects: number;
  readonly reason?: string;
}

export interface RenderReport extends Report {
  readonly tree: readonly TreeLine[];
}

/** Follows and renders every Application, and judges nothing. */
export async function runRender(scope: Scope, flags: RenderOptions): Promise<RenderReport> {
  const renderers = createRenderers(flags);
  const { generation, graphs } = await loadWorkingTree(scope, flags, renderers);
  const clusters = (await Promise.all(graphs.map(renderClusters))).flat();
  const nodes = nodesOf(graphs);
  const results = unique([
    ...scope.findings,
    ...(generation?.synthesis.findings.filter(isMalformed) ?? []),
    ...graphs.flatMap((graph) => [...graph.findings, ...graph.unchecked]),
    ...clusters.flatMap((cluster) => judgeWith(cluster, [renderFailed])),
  ]);
  if (nodes.length === 0 && !results.some(isFinding))
    throw nothingToFollow(scope, results.filter(isUnchecked));
  const files = flags.output === undefined ? undefined : writeObjects(flags.output, nodes, clusters);
  const applications = coverageOf(graphs, clusters);
  const { length: rendered } = applications.filter((application) => application.rendered);
  const lineOf = (node: ApplicationNode): TreeLine => ({
    name: node.resource.name,
    depth: node.depth - 1,
    isSet: node.isSet,
    cluster: node.resource.cluster === node.home ? '' : node.resource.cluster,
    objects: objectsOf(node, clusters).length,
    reason: whyUnrendered(node, clusters),
  });
  return {
    findings: results.filter(isFinding),
    waived: [],
    skipped: results.filter(isUnchecked),
    failures: failuresOf(clusters),
    tree: nodes.map(lineOf),
    summary: `${rendered} of ${count(applications.length, 'Application')} rendered${files ? `, ${count(files.length, 'file')} written` : ''}.`,
    data: { applications, files, renders: renderers.helm.counts },
  };
}
