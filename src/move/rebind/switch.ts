import { groupBy, sameData, valueAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import type { FieldChange } from '../../../systems/common/references';
import type { ObjectChange } from '../move';
import { overriddenIn, type Override } from '../overrides';
import { followClaimRef } from '../references';
import { volumeInGit } from '../retain';
import { claimInGit, shown, type Rebinding, type Route } from './rebinding';

const CLAIM_REF_UID = ['spec', 'claimRef', 'uid'];

export function editOf(resource: Resource, fields: readonly FieldChange[], hint?: string): ObjectChange[] {
  const lacking = fields.filter(({ path, value }) => !sameData(valueAt(resource.object, path), value));
  return lacking.length > 0 ? [{ action: 'edit', resource, fields: lacking, hint }] : [];
}

/** With `volumeName`, no provisioner makes a volume for the claim, and no populator restores its `dataSourceRef`. */
function changesFor(desired: Cluster, { from, to, volume, manifest }: Rebinding): ObjectChange[] {
  const staticVolume = volumeInGit(desired, volume);
  const ofVolume = [
    ...followClaimRef(desired, from, to),
    ...(staticVolume ? editOf(staticVolume, [{ path: CLAIM_REF_UID }]) : []),
  ];
  if (manifest) return ofVolume;
  const claim = claimInGit(desired, to) ?? claimInGit(desired, from);
  if (!claim)
    throw new Failure(
      `Git has neither the claim ${shown(from)} nor ${shown(to)}. The data is on the volume ${volume.metadata.name}, which is retained.`,
      'Put the claim back into Git, and run this command again.',
    );
  const fields = [
    { path: ['metadata', 'name'], value: to.name },
    { path: ['spec', 'volumeName'], value: volume.metadata.name },
  ];
  const hint =
    'If the chart cannot do that, write the claim as a manifest, and name it in a value such as existingClaim.';
  return [...editOf(claim, fields, claim.renderedBy && hint), ...ofVolume];
}

/** The old objects keep their guards in the cluster. Their successors start without those that the move has added. */
function withoutGuards(desired: Cluster, guards: readonly Override[], route: Route): ObjectChange[] {
  const stays = (resource: Resource): boolean =>
    resource.kind === 'Namespace' &&
    !route.changes.some((change) => change.resource === resource && change.action === 'edit');
  return guards.flatMap((guard) => {
    const resource = overriddenIn(desired, guard);
    const isAsSet =
      resource && !stays(resource) && sameData(valueAt(resource.object, guard.path), guard.value);
    return isAsSet ? editOf(resource, [{ path: guard.path, value: guard.was }]) : [];
  });
}

/** The edits that are still needed to replace the old claims with the new ones, one for each object. */
export function switchChanges(desired: Cluster, route: Route, guards: readonly Override[]): ObjectChange[] {
  const changes = [
    ...route.changes,
    ...route.rebindings.flatMap((rebinding) => changesFor(desired, rebinding)),
    ...withoutGuards(desired, guards, route),
  ];
  const edits = changes.filter((change) => change.action === 'edit');
  const joined = [...groupBy(edits, ({ resource }) => resource).values()].map((group) => ({
    ...group[0],
    fields: group.flatMap(({ fields }) => fields),
    hint: group.find(({ hint }) => hint)?.hint,
  }));
  return [...joined, ...changes.filter(({ action }) => action !== 'edit')];
}
