import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import type { Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import type { Image } from '../../../core/kubernetes/image';
import { isPersistent, isSameStore, overlaps, type Mount } from '../../../core/kubernetes/mounts';
import type { Risk } from '../../../core/model/rule';
import type { Program } from '../../../systems/common/program';
import { order, type Step, type StepLimit } from '../../../systems/common/steps';
import type { ContainerChange } from '../containers/changes';
import { dataMountsOf, likelyDataOf, type Instance } from '../containers/instance';

/** A step that a program's data cannot follow, or may not. */
export interface RiskyStep extends Omit<StepLimit, 'when'> {
  readonly program: Program;
  readonly step: Pick<Step, 'from' | 'to' | 'replaced'>;
  /** The tag after the step, where `step.to` is only the least version that it can have. */
  readonly floatingTag?: string;
}

export function judgeStep(program: Program, step: Step): RiskyStep | undefined {
  const limit =
    step.from === step.to && !step.replaced ? undefined : program.steps.find(({ when }) => when(step));
  return limit && { ...limit, program, step };
}

/** A step from or to a tag or a digest that tells no version. */
export function unknownStep(program: Program, from: string, to: string): RiskyStep {
  return {
    program,
    step: { from, to },
    severity: 'warning',
    effect: 'Git does not tell both versions, so it cannot say whether the data can follow.',
    safeWay: 'Look up the version that runs, and name it in the tag.',
  };
}

/** `cause` is what makes the step, such as `The chart longhorn`. */
export function toRisk(risky: RiskyStep, subject: Subject, cause: string, at?: Path): Risk {
  const { program, step, severity, effect, safeWay, floatingTag } = risky;
  const to = floatingTag ? `${floatingTag}, which is ${step.to} or later` : step.to;
  const event = step.replaced
    ? `replaces ${step.replaced} ${step.from} with ${program.name} ${to}`
    : `takes ${program.name} from ${step.from} to ${to}`;
  return {
    subject,
    states: [step.replaced, program.name, step.from, floatingTag ?? step.to],
    at,
    severity,
    message: `${cause} ${event}. ${effect}`,
    hint: severity === 'warning' ? safeWay : `${safeWay} ${WAIT_BETWEEN_MERGES}`,
  };
}

const nameOf = ({ tag, digest }: Image): string => [tag, digest?.slice(0, 19)].filter(Boolean).join('@');

/** The mount that holds a container's data. If that is not known, all mounts that may. */
function dataOf(instance: Instance): Mount[] {
  const place = instance.folders[0]?.place;
  return place ? [place].filter(isPersistent) : likelyDataOf(instance);
}

/** Whether the new container gets the files that the old one wrote. */
function inheritsData({ before, after }: ContainerChange): boolean {
  return dataOf(before).some((mount) =>
    dataMountsOf(after).some((other) =>
      (mount.store.type === 'claim' ? isSameStore : overlaps)(mount, other),
    ),
  );
}

function judgeImages(program: Program, { before, after }: ContainerChange): RiskyStep | undefined {
  const { launch } = after;
  const { image: oldImage, version: from } = before.launch;
  const to = launch.version;
  const replaced = before.program === program ? undefined : before.program?.name;
  if (replaced !== undefined && !program.replaces?.includes(replaced)) return undefined;
  if (from && to) return judgeStep(program, { from, to, replaced, launch });
  const isSame =
    oldImage.digest && launch.image.digest
      ? oldImage.digest === launch.image.digest
      : oldImage.tag === launch.image.tag;
  if (isSame && !replaced) return undefined;
  const least = launch.image.tag === 'latest' ? program.latest : undefined;
  const risky =
    from && least && order(from, least) < 0 && judgeStep(program, { from, to: least, replaced, launch });
  if (risky) return { ...risky, floatingTag: 'latest' };
  return unknownStep(program, from ?? nameOf(oldImage), to ?? nameOf(launch.image));
}

/** The risky step that a container's new image makes, if the container has data that must follow it. */
export function imageStep(change: ContainerChange): RiskyStep | undefined {
  const { before, after } = change;
  const { program } = after;
  if (!program || !before.program || (program.folders && !inheritsData(change))) return undefined;
  const risky = judgeImages(program, change);
  const [folder] = before.folders;
  const isOnVolume = !program.folders || (folder ? folder.place : !before.isScripted);
  if (!risky || isOnVolume) return risky;
  const effect = `${risky.effect} Git does not show that its volume holds this data.`;
  return { ...risky, severity: 'warning', effect };
}
