import { finding, type Finding } from '../../../core/finding';
import type { Resource } from '../../../core/model/resource';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { Input } from './input';
import type { Adoption } from './proof';
import type { TakenOut } from './take-out';

/* How a set, an umbrella chart or a kustomization lets go of a driver, and deletes nothing. */

function fromSet({ name, object }: Resource, { resource: set }: ApplicationNode): Finding {
  const namespace = object.metadata.namespace ?? 'argocd';
  const patch = `kubectl -n ${namespace} patch application ${name} --type json -p '[{"op":"remove","path":"/metadata/ownerReferences"}]'`;
  return finding(ADOPT_RULES['old-owner'], set, {
    message: `${set.target} makes Application/${name} today. It would undo each change by Stowage, and it deletes an Application that it no longer generates, with its claims, even with prune: false.`,
    hint: [
      '1. Merge syncPolicy.applicationsSync: create-update into the set, so that it deletes no Application.',
      `2. Merge a change by which it no longer generates ${name}, such as an exclude.`,
      `3. Run: ${patch}`,
      '4. Run `stowage apply`. Only then remove the old files, and take applicationsSync out again.',
    ].join('\n'),
  });
}

function fromRest(
  resource: Resource,
  { release, from }: TakenOut,
  { resource: old, parent }: ApplicationNode,
): Finding {
  const where = parent?.isSet ? ` (in ${parent.resource.target})` : '';
  return finding(ADOPT_RULES['old-owner'], old, {
    message: `${old.target} installs the driver through its ${from}, and has more. The driver's objects keep their names, and move to ${resource.target}. ${old.name} prunes them if the chart leaves it before they have moved.`,
    hint: [
      `1. Turn the automated sync of ${old.name} off${where}.`,
      `2. Run \`stowage apply\`. The tracking marks move to ${resource.name}.`,
      `3. Take the chart out of ${from === 'kustomization' ? 'helmCharts' : `the dependencies of ${release.chartName}`}, with its values.`,
      `4. See that ${old.name} has nothing to prune, and turn its automated sync on again.`,
    ].join('\n'),
  });
}

function takenOutNotice(resource: Resource, { from }: TakenOut): Finding {
  const isKustomized = from === 'kustomization';
  return finding(ADOPT_RULES['adoption-difference'], resource, {
    severity: isKustomized ? 'warning' : undefined,
    message: `${resource.target} installs the driver's chart itself, and no longer through its ${from}.${isKustomized ? ' Patches, labels and images of the kustomization no longer reach its objects.' : ''}`,
    hint: 'To see what differs, compare what `stowage render --output` writes for the old root and for dist/.',
  });
}

export function releasingSteps({ adopted }: Adoption, { discovery }: Input): Finding[] {
  return adopted.flatMap((resource) => {
    const { maker, takenOut } = discovery.origins.get(resource.object) ?? {};
    if (!maker) return [];
    const set = takenOut ? maker.parent : maker;
    return [
      ...(takenOut ? [takenOutNotice(resource, takenOut)] : []),
      ...(takenOut?.leavesRest
        ? [fromRest(resource, takenOut, maker)]
        : set?.isSet
          ? [fromSet(resource, set)]
          : []),
    ];
  });
}
