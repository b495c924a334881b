import * as read from '../../read';
import { labelSelector, selects } from '../selectors';
import type { PodContext } from './containers';
import type { Field } from './field';
import { checkMetadata, checkSelector } from './labels';
import { checkPodSpec } from './pods';
import { isTimeZone, scheduleHint } from './schedule';
import { checkClaimSpec } from './storage';

type IsBefore = PodContext['isBefore'];

const UPDATE_TYPES = ['RollingUpdate', 'OnDelete'];
const MAX_JOB_NAME = 63;
/** A CronJob adds eleven characters to name its Jobs. */
const MAX_CRON_JOB_NAME = 52;

/** A number of pods, or a percentage. */
export function checkPodCount(count: Field): void {
  count.isWithin(0);
  if (count.text !== '' && !/^\d+%$/.test(count.text))
    count.refuseValue(
      'is neither a number nor a percentage',
      'Write it like 1, without quotes, or like 25%.',
    );
  else if (count.key !== 'maxSurge' && parseInt(count.text) > 100)
    count.refuseValue('is above 100%', 'Lower it.');
}

const isZero = ({ value }: Field): boolean => value === 0 || value === '0%';

function checkSelectorMatches(spec: Field): void {
  const [selector, labels] = [spec.at('selector').require(), spec.at('template', 'metadata', 'labels')];
  if (!selector.isSet) return;
  checkSelector(selector);
  const asTexts = (map: Field): Record<string, string> =>
    Object.fromEntries(map.entries.map(({ key, text }) => [key, text]));
  const matchLabels = asTexts(selector.at('matchLabels'));
  const wanted = labelSelector({ ...read.map(selector.value), matchLabels });
  if (Object.keys(matchLabels).length === 0 && !selector.at('matchExpressions').isSet)
    selector.refuse('is empty', 'Put the labels of the template under matchLabels.');
  else if (!selects(wanted, asTexts(labels)))
    labels.refuse(
      'does not match the selector',
      'Give the template each label of the selector. Leave the selector as it is, since it cannot change.',
    );
}

/** What the workloads that keep their pods running have in common. */
function checkReplicated(spec: Field, isBefore: IsBefore, claimNames?: readonly string[]): void {
  for (const key of ['replicas', 'minReadySeconds']) spec.at(key).isWithin(0);
  checkSelectorMatches(spec);
  checkMetadata(spec.at('template', 'metadata'));
  const pod = spec.at('template', 'spec');
  checkPodSpec(pod, isBefore, claimNames);
  pod.at('restartPolicy').isOneOf(['Always']);
  pod.at('activeDeadlineSeconds').forbid('in pods that are kept running');
}

export function checkReplicaSet(workload: Field, isBefore: IsBefore): void {
  checkReplicated(workload.at('spec'), isBefore);
}

export function checkDeployment(workload: Field, isBefore: IsBefore): void {
  const spec = workload.at('spec');
  checkReplicated(spec, isBefore);
  spec.at('revisionHistoryLimit').isWithin(0);
  spec.at('progressDeadlineSeconds').isWithin((spec.at('minReadySeconds').number || 0) + 1);
  spec.at('strategy', 'type').isOneOf(['RollingUpdate', 'Recreate']);
  const rolling = spec.at('strategy', 'rollingUpdate');
  if (spec.at('strategy', 'type').text === 'Recreate') return rolling.forbid('with the type Recreate');
  rolling.entries.forEach(checkPodCount);
  if (isZero(rolling.at('maxSurge')) && isZero(rolling.at('maxUnavailable')))
    rolling.refuse('has zero for both maxSurge and maxUnavailable', 'Raise one of them.');
}

export function checkDaemonSet(workload: Field, isBefore: IsBefore): void {
  const spec = workload.at('spec');
  checkReplicated(spec, isBefore);
  spec.at('revisionHistoryLimit').isWithin(0);
  spec.at('updateStrategy', 'type').isOneOf(UPDATE_TYPES);
  if (spec.at('updateStrategy', 'type').text === 'OnDelete') return;
  const rolling = spec.at('updateStrategy', 'rollingUpdate');
  rolling.entries.forEach(checkPodCount);
  const surges = rolling.at('maxSurge').isSet && !isZero(rolling.at('maxSurge'));
  if (surges !== isZero(rolling.at('maxUnavailable')))
    rolling.refuse(
      'needs exactly one of maxSurge and maxUnavailable to be zero',
      'By default maxSurge is 0 and maxUnavailable is 1.',
    );
}

/** An older server takes a StatefulSet with an invalid template, and then refuses each pod or claim that is made from it. */
export function checkStatefulSet(workload: Field, isBefore: IsBefore): void {
  const spec = workload.at('spec');
  const claims = spec.at('volumeClaimTemplates').items;
  workload.at('metadata', 'name').hasForm('label');
  spec.at('serviceName').hasForm('label');
  checkReplicated(
    spec,
    isBefore,
    claims.map((claim) => claim.at('metadata', 'name').text),
  );
  for (const claim of claims) {
    claim.at('metadata', 'name').require().hasForm('label');
    checkMetadata(claim.at('metadata'));
    checkClaimSpec(claim.at('spec'));
  }
  const rolling = spec.at('updateStrategy', 'rollingUpdate');
  spec.at('updateStrategy', 'type').isOneOf(UPDATE_TYPES);
  if (spec.at('updateStrategy', 'type').text === 'OnDelete') rolling.forbid('with the type OnDelete');
  rolling.at('partition').isWithin(0);
  for (const policy of spec.at('persistentVolumeClaimRetentionPolicy').entries)
    policy.isOneOf(['Retain', 'Delete']);
}

function checkJobSpec(spec: Field, isBefore: IsBefore): void {
  for (const key of [
    'parallelism',
    'completions',
    'backoffLimit',
    'activeDeadlineSeconds',
    'ttlSecondsAfterFinished',
  ])
    spec.at(key).isWithin(0);
  checkMetadata(spec.at('template', 'metadata'));
  const pod = spec.at('template', 'spec');
  checkPodSpec(pod, isBefore);
  const policies = spec.at('podFailurePolicy').isSet ? ['Never'] : ['Never', 'OnFailure'];
  pod
    .at('restartPolicy')
    .require(`Set it to ${policies.join(' or ')}.`)
    .isOneOf(policies);
}

function checkNameLength(workload: Field, most: number): void {
  const name = workload.at('metadata', 'name');
  if (name.text.length > most) name.refuseValue(`has more than ${most} characters`, 'Shorten it.');
}

export function checkJob(job: Field, isBefore: IsBefore): void {
  const spec = job.at('spec');
  checkJobSpec(spec, isBefore);
  if (spec.at('manualSelector').value === true) return checkSelectorMatches(spec);
  const ownLabels = spec
    .at('selector', 'matchLabels')
    .entries.filter(({ key }) => !/(job-name|controller-uid)$/.test(key));
  if (ownLabels.length > 0) spec.at('selector').forbid('without manualSelector: true');
  // The name becomes the value of a label.
  checkNameLength(job, MAX_JOB_NAME);
}

export function checkCronJob(cronJob: Field, isBefore: IsBefore): void {
  const spec = cronJob.at('spec');
  checkNameLength(cronJob, MAX_CRON_JOB_NAME);
  checkJobSpec(spec.at('jobTemplate', 'spec'), isBefore);
  spec.at('jobTemplate', 'spec', 'selector').forbid('in the Jobs of a CronJob');
  for (const key of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'])
    spec.at(key).isWithin(0);
  const [schedule, zone] = [spec.at('schedule').require(), spec.at('timeZone')];
  const hasZone = /^(CRON_)?TZ=/.test(schedule.text);
  const hint =
    schedule.text === '' ? undefined : scheduleHint(schedule.text.replace(/^(CRON_)?TZ=\S+ +/, ''));
  if (hint) schedule.refuseValue('is no schedule', hint);
  else if (hasZone && !isBefore('1.29'))
    schedule.refuseValue('names a time zone', 'Move the zone to timeZone.');
  if (typeof zone.value === 'string' && !isTimeZone(zone.text))
    zone.refuseValue('is no time zone', 'Write it like Europe/Berlin or Etc/UTC.');
}
