import { groupBy, unique } from '../../../core/data';
import { applicationOfFolder } from '../../../core/cluster';
import type { Cluster, Resource } from '../../../core/cluster';
import { identityOf } from '../../../core/placement';
import { finding } from '../../../core/finding';
import type { Finding } from '../../../core/finding';

function ownerOf(resource: Resource): string {
  const { renderedBy, folder } = resource;
  if (renderedBy) return renderedBy.target;
  return folder
    ? `Application/${applicationOfFolder(folder)}`
    : `the manifest in ${resource.locate([]).file}`;
}

const REMEDIES = new Map([
  ['Namespace', 'Switch it off in the chart, or set managed: false for the namespace.'],
  ['CustomResourceDefinition', 'Switch the CRDs off in one chart, with its own value or with skipCrds.'],
]);

export function multipleOwners({ resources }: Cluster): Finding[] {
  return [...groupBy(resources, (resource) => identityOf(resource, resources)).values()].flatMap((copies) => {
    const owners = unique(copies.map(ownerOf));
    const rendered = copies.findLast(({ renderedBy }) => renderedBy);
    if (owners.length < 2 || rendered === undefined) return [];
    const hint = REMEDIES.get(rendered.object.kind) ?? 'Switch it off in one of them, or rename it there.';
    return finding('multiple-owners', rendered, {
      message: `${rendered.target} is synced by ${owners.join(' and by ')}.`,
      hint,
    });
  });
}
