import { groupBy, textAt } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import { count } from '../../../core/text';
import { CLAIM, VOLUME } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { liveSubject, type Desired } from '../live/desired';
import { some } from '../live/differences';
import type { SurveyedClass } from './classes';
import { FORBIDDEN, type Survey } from './survey';

/** The cluster's StorageClasses by name. Undefined when they may not be listed. */
export type KnownClasses = ReadonlyMap<string, SurveyedClass> | undefined;

function classNameOf(object: KubeObject): string {
  return (
    annotationOf(object, 'volume.beta.kubernetes.io/storage-class') ??
    textAt(object, 'spec.storageClassName') ??
    ''
  );
}

function classSubject(desired: Desired, name: string): Subject {
  const declared = desired.resources
    .filter(({ kind }) => kind === 'StorageClass')
    .find(({ object }) => object.metadata.name === name);
  return declared ?? liveSubject(desired, name === '' ? undefined : `StorageClass/${name}`);
}

/** Gives the number of bound volumes of each class. */
export async function surveyVolumes(
  survey: Survey,
  classes: KnownClasses,
): Promise<Map<string, number> | undefined> {
  const { desired, clusters } = survey;
  const ours = desired.resources
    .filter(({ kind }) => kind === 'StorageClass')
    .map(({ object }) => provisionerOf(object));
  const listing = clusters.destination.list(VOLUME, (volume) => ({
    name: volume.metadata.name,
    className: classNameOf(volume),
    isBound: textAt(volume, 'status.phase') === 'Bound',
    // Hand-made volumes often name a class that never existed, only to be matched with their claims.
    hadClass:
      annotationOf(volume, 'pv.kubernetes.io/provisioned-by') !== undefined ||
      ours.includes(textAt(volume, 'spec.csi.driver') ?? ''),
  }));
  const volumes = await survey.read(liveSubject(desired), 'Volumes', listing);
  if (volumes === FORBIDDEN) return undefined;
  if (classes === undefined)
    survey.skip(liveSubject(desired), 'Volumes of removed classes: the classes may not be listed.');

  const bound = new Map<string, number>();
  for (const [name, all] of groupBy(volumes, ({ className }) => className)) {
    bound.set(name, all.filter(({ isBound }) => isBound).length);
    const state = classes?.get(name)?.state;
    const isGone =
      classes !== undefined && name !== '' && state === undefined && all.some(({ hadClass }) => hadClass);
    if (!isGone && state !== 'left over') continue;
    const where = isGone ? 'is neither in dist/ nor in the cluster' : 'has left dist/';
    survey.findings.push(
      legacyFinding('orphaned-volumes', classSubject(desired, name), {
        message: `The class ${where}, and still has ${count(all.length, 'volume')} (${bound.get(name)} bound): ${some(all.map((one) => one.name))}.`,
        hint: 'Put the class back until the data has moved. A volume cannot change its class.',
      }),
    );
  }
  return bound;
}

export async function surveyClaims(survey: Survey, classes: KnownClasses): Promise<void> {
  const { desired, clusters } = survey;
  const listing = clusters.destination.list(CLAIM, (claim) => ({
    name: `${claim.metadata.namespace}/${claim.metadata.name}`,
    className: classNameOf(claim),
    isPending: textAt(claim, 'status.phase') === 'Pending',
    needsNoPod: Boolean(
      annotationOf(claim, 'volume.kubernetes.io/selected-node') ?? textAt(claim, 'spec.volumeName'),
    ),
  }));
  const claims = await survey.read(liveSubject(desired), 'Pending claims', listing);
  if (claims === FORBIDDEN) return;
  for (const [name, all] of groupBy(
    claims.filter(({ isPending }) => isPending),
    ({ className }) => className,
  )) {
    const subject = classSubject(desired, name);
    const live = classes?.get(name)?.live;
    const mayWaitForPod = classes === undefined || live?.volumeBindingMode === 'WaitForFirstConsumer';
    const stuck = all.filter(({ needsNoPod }) => needsNoPod || !mayWaitForPod).map((one) => one.name);
    if (classes === undefined && stuck.length < all.length)
      survey.skip(
        subject,
        'Pending claims: without their class, it is unknown whether they only wait for a pod.',
      );
    if (stuck.length === 0) continue;
    const cause =
      name === '' ? ' without a class' : classes && !live ? ' for a class that the cluster lacks' : '';
    survey.findings.push(
      legacyFinding('pending-claims', subject, {
        message: `${count(stuck.length, 'claim is', 'claims are')} pending${cause}: ${some(stuck)}.`,
        hint: '`kubectl describe pvc` shows what the provisioner says.',
      }),
    );
  }
}
