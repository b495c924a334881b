/* Why data loses a backup, and whether that is certain enough to block. */
import { valueAt } from '../../../core/data';
import { fate } from '../../../core/fate';
import { describeOutcome } from '../../../core/fate/outcome';
import { identityOf, isChanged, latest, type Pair } from '../../../core/fate/transition';
import type { Location, Subject } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import type { Dataset } from '../../../core/model/dataset';
import type { Resource } from '../../../core/model/resource';
import { listed } from '../../../core/text';
import { backupsOf, type DeclaredBackup } from '../data/protections';
import { locateCause } from './changed-field';
import { isClassVolumes } from './class-volumes';
import { deletedCredentials } from './credentials';
import { installersOf, uninstallationsIn } from './installation';
import type { Loss } from './losses';
import { meantBy } from './missing-targets';
import { sidesOf } from './staying-data';

export interface Cause {
  /** What a waiver names. Losses with one subject and one text are one finding. */
  readonly subject: Subject;
  readonly text: string;
  locate(): Location;
  readonly hint?: string;
  /** A sentence on why it is only a warning. */
  readonly whyUncertain?: string;
}

const STILL_RUNS = 'Backups go on until it is deleted, but a rebuilt cluster has none.';

function removal(subject: Resource, comparison: Comparison): Cause {
  const pair = comparison.pairOf(subject);
  const owner = comparison.pairOf(subject.owner);
  // A schedule that is read from the values of an unrendered chart has no pair.
  const outcome =
    comparison.fateOf(pair) ?? fate({ before: { ...subject, owner: owner.before } }, comparison.transition);
  const end = outcome ? describeOutcome(outcome) : 'may be deleted';
  const whyUncertain = outcome?.fate === 'orphaned' ? STILL_RUNS : undefined;
  if (owner.before && !owner.after) {
    const text = `${owner.before.target} leaves Git, and what it schedules ${end}.`;
    return {
      subject: owner.before,
      text,
      whyUncertain,
      locate: () => ({ file: owner.before?.locate([]).file }),
    };
  }
  const text = `${subject.target} ${pair.after ? 'stays in Git, but' : 'leaves Git and'} ${end}.`;
  // A removed object has no line of its own, so the finding points at its Application.
  return { subject, text, whyUncertain, locate: () => (pair.after ?? owner.after)?.locate([]) ?? {} };
}

function isScaledToZero({ claims }: Dataset): boolean {
  const workloads = claims.flatMap(({ users }) => users.map(({ workload }) => workload.object));
  const isStopped = (object: unknown): boolean =>
    valueAt(object, 'spec.replicas') === 0 || valueAt(object, 'spec.suspend') === true;
  return workloads.length > 0 && workloads.every(isStopped);
}

function whyMayGoOn(loss: Loss, current: DeclaredBackup, comparison: Comparison): string | undefined {
  const { before, after, lost } = loss;
  const [{ backup, assumes }] = lost;
  if (isChanged({ before: backup.subject, after: current.subject }))
    return isClassVolumes(after) && !current.stoppedBecause ? 'Git does not show their claims.' : undefined;
  if (current.isDataAtRest || (isScaledToZero(after) && !isScaledToZero(before) && !current.stoppedBecause))
    return 'The data does not change while nothing runs, but its backups may expire.';
  const learnsClass =
    before.claims[0]?.provisioner === undefined && after.claims[0]?.provisioner !== undefined;
  const namesClass = before.className === undefined && after.className !== undefined;
  const learnsTool =
    installersOf(backup, comparison.before).length === 0 && installersOf(backup, comparison.after).length > 0;
  return assumes && (((learnsClass || namesClass) && before.key === after.key) || learnsTool)
    ? `It may never have worked: Git did not show that ${assumes}.`
    : undefined;
}

function narrowing(loss: Loss, current: DeclaredBackup, comparison: Comparison): Cause {
  const { after } = sidesOf(comparison);
  const { subject, missing = [] } = current;
  const remaining = loss.remaining.find(
    ({ backup, claims }) => backup === current && claims.some((claim) => loss.claims.includes(claim)),
  );
  const because = remaining?.because ? `, because ${remaining.because}` : '';
  const [target] = missing;
  const meant = target && meantBy(target, after);
  const unselected = target
    ? `names the ${target.kind} ${target.name}, which Git does not have`
    : 'no longer selects this data';
  const effect = remaining?.takes === 'snapshot' ? 'now takes only snapshots' : 'now copies nothing';
  return {
    subject,
    text: `${subject.target} ${remaining ? effect + because : unselected}.`,
    hint: meant && `Did you mean ${meant}?`,
    whyUncertain: whyMayGoOn(loss, current, comparison),
    locate: () => locateCause(loss, comparison),
  };
}

/** The parts of a tool that leave Git in this change, such as a policy or a node agent. */
function removedParts({ tool, subject }: DeclaredBackup, { objects }: Comparison): Pair<Resource>[] {
  return objects.filter(
    ({ before, after }) => before && !after && before.namespace === subject.namespace && tool.isPart(before),
  );
}

export function causeOf(loss: Loss, backup: DeclaredBackup, comparison: Comparison): Cause {
  const { subject, tool } = backup;
  const { after } = sidesOf(comparison);
  const pair = comparison.pairOf(subject);
  const current = backupsOf(after).find((other) => identityOf(other.subject) === identityOf(subject));
  const uninstallation = uninstallationsIn(comparison)(backup);
  if (uninstallation && (uninstallation.isDeleted || current)) {
    const { subject: installer, isDeleted } = uninstallation;
    return {
      subject: installer,
      text: `${installer.target} no longer installs ${tool.name}.`,
      whyUncertain: isDeleted ? undefined : STILL_RUNS,
      locate: () => ({ file: installer.locate([]).file }),
    };
  }
  if ((!current && !pair.after) || comparison.fateOf(pair)?.fate === 'deleted') {
    const cause = removal(subject, comparison);
    // A schedule that stays behind in the old namespace runs on, but without the data.
    const { namespace } = loss.before.subject;
    const isLeftBehind = subject.namespace === namespace && loss.after.subject.namespace !== namespace;
    return isLeftBehind ? { ...cause, whyUncertain: undefined } : cause;
  }
  if (!current)
    return {
      subject,
      text: `${subject.target} no longer makes backups.`,
      locate: () => locateCause(loss, comparison),
    };
  const credentials = deletedCredentials(current, comparison);
  if (credentials) {
    const text = `${subject.target} needs the credentials from ${credentials.target}, which will be deleted.`;
    return { subject, text, locate: () => current.subject.locate([]) };
  }
  const cause = narrowing(loss, current, comparison);
  const removed = isChanged({ before: subject, after: current.subject })
    ? []
    : removedParts(backup, comparison);
  if (removed.length === 0) return cause;
  const stays = removed.every((part) => comparison.fateOf(part)?.fate === 'orphaned');
  return {
    ...cause,
    text: `${cause.text} The change removes ${listed(
      removed.map((part) => latest(part).target),
      3,
    )}.`,
    whyUncertain: stays ? 'What leaves Git stays in the cluster, so backups may go on.' : cause.whyUncertain,
  };
}
