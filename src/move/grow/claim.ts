import { Failure } from '../../../core/errors';
import { CLAIM_SIZE, requestedSize } from '../../../core/kubernetes/volume';
import type { Resource } from '../../../core/model/resource';
import { CLAIM, reference } from '../../load/live/api';
import type { Due, Plan, Situation, Step } from '../move';
import {
  asksFor,
  awaitResize,
  NO_WAY_BACK,
  pendingFileSystems,
  refuseShrinking,
  requestSize,
  requireGrowable,
  type Growth,
} from './resize';

export const SIZE_HINT = 'Most charts call this value persistence.size.';

/** Grows one claim. `subject` is the claim in Git, or the StatefulSet that has made it. */
export async function planClaim(growth: Growth, subject: Resource, { live }: Situation): Promise<Plan> {
  const { namespace, name, size } = growth;
  const api = live.destination;
  const isInGit = subject.kind === CLAIM.kind;
  const claim = await api.get(reference(CLAIM, name, namespace));
  if (!claim)
    throw new Failure(
      `The cluster has no claim ${namespace}/${name}.`,
      'Only a claim that is bound to its volume can grow. Let its Application sync first.',
    );
  for (const object of isInGit ? [subject.object, claim] : [claim])
    refuseShrinking(`The claim ${namespace}/${name}`, requestedSize(object), size);
  await requireGrowable(api, claim, growth);

  const steps: Step[] = [
    { where: isInGit ? 'git' : 'cluster', title: `Have the claim ask for ${size}.`, wayBack: NO_WAY_BACK },
    { where: 'cluster', title: 'Wait until its driver has grown the volume.', wayBack: NO_WAY_BACK },
  ];
  const at = (position: number, due?: Due): Plan => ({
    title: `Grow the claim ${namespace}/${name} to ${size}`,
    steps,
    position,
    due,
    // A claim that is smaller in Git than in the cluster cannot sync. The edit repairs that, so it does not wait for a
    // sync.
    applications: subject.owner && !asksFor(claim, size) ? [subject.owner] : [],
    permissions: isInGit ? [] : [{ verb: 'patch', resource: 'persistentvolumeclaims', namespace }],
  });
  if (isInGit && !asksFor(subject.object, size)) {
    const fields = [{ path: CLAIM_SIZE, value: size }];
    return at(0, {
      needs: 'edit',
      changes: [{ action: 'edit', resource: subject, fields, hint: SIZE_HINT }],
    });
  }
  if (!asksFor(claim, size)) {
    const because = `In the cluster, the claim ${name} does not ask for ${size} yet.`;
    return at(0, isInGit ? { needs: 'merge', because } : requestSize(api, [claim], size));
  }
  const resizing = await awaitResize(api, [claim], growth);
  if (resizing) return at(1, resizing);
  const template = `The claim template of ${subject.target} is as it was. \`stowage grow ${namespace}/${subject.name} --size ${size}\` grows it, and the other claims.`;
  return { ...at(2), afterwards: [...pendingFileSystems([claim], size), ...(isInGit ? [] : [template])] };
}
