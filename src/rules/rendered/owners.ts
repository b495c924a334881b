import type { Cluster } from '../../../core/cluster';
import { groupBy, unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import type { Finding } from '../../../core/finding';
import type { Resource } from '../../../core/resource';
import { legacyFinding } from '../legacy';

function ownerOf(resource: Resource): string {
  return resource.owner?.target ?? `the manifest in ${resource.locate([]).file}`;
}

const REMEDIES = new Map([
  ['Namespace', 'Switch it off in the chart, or set managed: false for the namespace.'],
  ['CustomResourceDefinition', 'Switch the CRDs off in one chart, with its own value or with skipCrds.'],
]);

export function multipleOwners({ resources }: Cluster): Finding[] {
  return [...groupBy(resources, identityOf).values()].flatMap((copies) => {
    const owners = unique(copies.map(ownerOf));
    const rendered = copies.findLast(({ renderedBy }) => renderedBy);
    if (owners.length < 2 || rendered === undefined) return [];
    const hint = REMEDIES.get(rendered.object.kind) ?? 'Switch it off in one of them, or rename it there.';
    return legacyFinding('multiple-owners', rendered, {
      message: `${rendered.target} is synced by ${owners.join(' and by ')}.`,
      hint,
    });
  });
}
