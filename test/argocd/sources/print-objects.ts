import { isFinding } from '../../../core/finding';
import { Missing } from '../../../src/load/helm/fetch-failure';
import { createRenderers, nodesOf, renderClusters, whyUnrendered } from '../../../src/load/sources/rendering';
import { outsideLinks } from '../../../src/review/outside-links';
import { scopeOf } from '../../../src/review/scope';
import { loadWorkingTree } from '../../../src/review/working-tree';
import { argocdSetting } from '../../../src/rules/argocd/settings';
import { judgeWith } from '../../../src/rules/judge';

/* A program that loads `roots/` as `stowage render` does, and prints what each root gives with no value hidden. */

async function print() {
  const flags = { timeout: 300_000, argocdVersion: process.argv[2] };
  const scope = await scopeOf(['roots'], process.cwd(), flags);
  const { graphs } = await loadWorkingTree(scope, flags, createRenderers(flags));
  const clusters = (await Promise.all(graphs.map(renderClusters))).flat();
  const renders = clusters.flatMap((cluster) => cluster.renders);
  const lackingSettings = clusters
    .flatMap((cluster) => judgeWith(cluster, [argocdSetting]))
    .filter(isFinding);
  const hasOutsideLink = outsideLinks(graphs).length > 0;
  const entries = nodesOf(graphs).map((node) => {
    const own = renders.filter(({ release }) => node.releases.includes(release));
    const resources = node.isSet
      ? node.children.map(({ resource }) => resource)
      : [
          ...own.flatMap((render) => (render.state === 'rendered' ? render.resources : [])),
          ...node.resources,
        ];
    const isRefused =
      hasOutsideLink ||
      node.uncheckedInputs.some(({ isBroken, failure }) => isBroken || failure instanceof Missing) ||
      own.some(
        (render) =>
          render.state === 'failed' || (render.state === 'skipped' && render.failure instanceof Missing),
      ) ||
      lackingSettings.some(({ target }) => target === node.resource.target);
    const objects = resources.map(({ object }) => object);
    return [node.resource.name, { objects, isRefused, reason: whyUnrendered(node, clusters) }];
  });
  const plain = (_, value) => (typeof value === 'bigint' ? Number(value) : value);
  process.stdout.write(JSON.stringify(Object.fromEntries(entries), plain));
}

void print();
