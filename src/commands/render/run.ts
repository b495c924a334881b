import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique, withValue } from '../../../core/data';
import { isFinding, isUnchecked } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { mask, type MaskOptions } from '../../../core/masking';
import type { Cluster } from '../../../core/model/cluster';
import { maskOptionsFor } from '../../../core/model/secret-texts';
import { FIELD } from '../../../core/place';
import { count } from '../../../core/text';
import { toYaml } from '../../../core/yaml-text';
import type { ApplicationNode } from '../../load/sources/application-node';
import { rootFilesOf } from '../../load/sources/discovery';
import {
  coverageOf,
  createRenderers,
  failuresOf,
  nodesOf,
  renderClusters,
  whyUnrendered,
} from '../../load/sources/rendering';
import { describeRoots, nothingToFollow, type LoadFlags, type Scope } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';
import { isMalformed } from '../../rules';
import { judgeWith } from '../../rules/judge';
import { renderFailed } from '../../rules/releases/render-failed';
import type { Report } from '../report';

export interface RenderOptions extends LoadFlags {
  readonly output?: string;
}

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

/** What an Application syncs, or what an ApplicationSet generates. */
function objectsOf(
  { resources, children, releases }: ApplicationNode,
  clusters: readonly Cluster[],
): KubeObject[] {
  const rendered = clusters
    .flatMap((cluster) => cluster.rendered)
    .filter(({ release }) => releases.includes(release));
  return [
    ...children.map(({ resource }) => resource),
    ...resources,
    ...rendered.flatMap((render) => render.resources),
  ].map(({ object }) => object);
}

/** A ConfigMap is mostly words, and would say nothing without them. The schema of a CRD holds no values. */
function masked(object: KubeObject, options: MaskOptions): unknown {
  if (object.kind === 'CustomResourceDefinition')
    return withValue(mask(withValue(object, 'spec', undefined), FIELD, options), 'spec', object.spec);
  return mask(object, FIELD, { ...options, showsProse: object.kind === 'ConfigMap' });
}

/** Writes one file for each Application that has objects. If its name is taken, a number is added. */
function writeObjects(
  folder: string,
  nodes: readonly ApplicationNode[],
  clusters: readonly Cluster[],
): string[] {
  const files: string[] = [];
  const options = maskOptionsFor(clusters);
  mkdirSync(folder, { recursive: true });
  for (const node of nodes) {
    const objects = objectsOf(node, clusters);
    if (objects.length === 0) continue;
    const stem = `${node.resource.name.replace(/[^\w.-]|^\./g, '_').slice(0, 200)}${node.isSet ? '.set' : ''}`;
    let file = `${stem}.yaml`;
    for (let number = 2; files.includes(file); number += 1) file = `${stem}.${number}.yaml`;
    files.push(file);
    const documents = objects.map((object) => `---\n${toYaml(masked(object, options))}`);
    writeFileSync(join(folder, file), documents.join(''));
  }
  return files;
}

/** Follows and renders every Application, and judges nothing. */
export async function runRender(scope: Scope, flags: RenderOptions): Promise<RenderReport> {
  const renderers = createRenderers(flags);
  const { generation, graphs, handWritten } = await loadWorkingTree(scope, flags, renderers);
  const roots = handWritten && rootFilesOf(handWritten);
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
    skipped: [...results.filter(isUnchecked), ...renderers.helm.tools.notes],
    failures: failuresOf(clusters),
    tree: nodes.map(lineOf),
    summary: [
      ...describeRoots(scope, roots),
      `${rendered} of ${count(applications.length, 'Application')} rendered${files ? `, ${count(files.length, 'file')} written` : ''}.`,
    ].join(' '),
    data: { roots, applications, files, renders: renderers.helm.counts },
  };
}
