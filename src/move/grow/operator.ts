import { forEachScalar, mapsAt, textAt, valueAt, withValue, type Path } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { bytesOf } from '../../../core/kubernetes/quantity';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import type { ClaimSet } from '../../../systems/common/data-kind';
import { CLAIM, reference } from '../../load/live/api';
import { claimSetsOf, defaultClassOf } from '../../rules/data/reclaim';
import type { Due, Plan, Situation, Step } from '../move';
import {
  asksFor,
  awaitResize,
  NO_WAY_BACK,
  refuseShrinking,
  requireExpandableClass,
  requireGrowable,
  type Growth,
} from './resize';

/** The field of a custom resource that, when it changes, gives the claims another size. */
function sizeField(subject: Resource, claimSet: ClaimSet, desired: Cluster): Path {
  const candidates: Path[] = [];
  forEachScalar(subject.object, (scalar, path) => {
    if (String(scalar) === claimSet.size) candidates.push([...path]);
  });
  const field = candidates.find((path) => {
    const sets = claimSetsOf({ ...subject, object: withValue(subject.object, path, '1Ei') }, desired);
    return sets.some(({ name, size }) => name === claimSet.name && size === '1Ei');
  });
  if (field) return field;
  throw new Failure(
    `${subject.target} does not state the size of its claims in ${claimSet.field}.`,
    "Set it there, as the operator's manual says.",
  );
}

/** An operator grows its claims itself, so this is one edit of its resource. */
export async function planOperator(
  growth: Growth,
  subject: Resource,
  claimSet: ClaimSet,
  { desired, live }: Situation,
): Promise<Plan> {
  const { namespace, name, size } = growth;
  const api = live.destination;
  const path = sizeField(subject, claimSet, desired);
  refuseShrinking(`${claimSet.field} of ${subject.target}`, claimSet.size, size);
  const object = await api.get(reference(subject.object, name, namespace));
  if (!object)
    throw new Failure(
      `The cluster has no ${subject.target} in ${namespace}.`,
      'Let its Application sync first.',
    );
  const isOwned = (claim: unknown): boolean =>
    mapsAt(claim, 'metadata.ownerReferences').some(({ uid }) => uid === textAt(object, 'metadata.uid'));
  // With several sets of claims, a live claim cannot be matched to its set.
  const isOnlySet = claimSetsOf(subject, desired).length === 1;
  const claims = isOnlySet ? (await api.list(CLAIM, (claim) => claim, namespace)).filter(isOwned) : [];
  for (const claim of claims) await requireGrowable(api, claim, growth);
  const className = claimSet.className ?? defaultClassOf(desired);
  if (claims.length === 0 && className)
    await requireExpandableClass(api, className, 'Otherwise move the data by a replica or a restore.');

  const steps: Step[] = [
    { where: 'git', title: `Have ${claimSet.field} ask for ${size}.`, wayBack: NO_WAY_BACK },
    { where: 'cluster', title: 'The operator grows the claims.', wayBack: NO_WAY_BACK },
  ];
  const at = (position: number, due?: Due): Plan => ({
    title: `Grow the claims of ${subject.target} in ${namespace} to ${size}`,
    steps,
    position,
    due,
    applications: subject.owner ? [subject.owner] : [],
    permissions: [],
  });
  if (bytesOf(claimSet.size) !== bytesOf(size)) {
    const fields = [{ path, value: size }];
    return at(0, { needs: 'edit', changes: [{ action: 'edit', resource: subject, fields }] });
  }
  if (bytesOf(valueAt(object, path)) !== bytesOf(size))
    return at(0, {
      needs: 'merge',
      because: `In the cluster, ${subject.target} does not ask for ${size} yet.`,
    });
  const small = claims.find((claim) => !asksFor(claim, size));
  const resizing: Due | undefined = small
    ? { needs: 'time', because: `The operator has not grown the claim ${small.metadata.name} yet.` }
    : await awaitResize(api, claims, growth);
  if (resizing) return at(1, resizing);
  const look = `Not every operator grows the claims that exist. Check them with \`kubectl get pvc --namespace ${namespace}\`.`;
  return { ...at(2), afterwards: claims.length > 0 ? [] : [look] };
}
