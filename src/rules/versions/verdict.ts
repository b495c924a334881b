import { WAIT_BETWEEN_MERGES } from '../../../core/advice';
import type { Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import type { Risk } from '../../../core/model/rule';
import type { Program, Step, StepLimit } from '../../../systems/common/program';

/** A step that a program's data cannot follow, or may not. */
export interface RiskyStep extends Omit<StepLimit, 'when'> {
  readonly program: Program;
  readonly step: Pick<Step, 'from' | 'to' | 'replaced'>;
}

export function judgeStep(program: Program, step: Step): RiskyStep | undefined {
  const limit =
    step.from === step.to && !step.replaced ? undefined : program.steps.find(({ when }) => when(step));
  return limit && { ...limit, program, step };
}

/** For a tag or a digest that tells no version. */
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
export function toRisk(verdict: RiskyStep, subject: Subject, cause: string, at?: Path): Risk {
  const { program, step, severity, effect, safeWay } = verdict;
  const way = step.replaced
    ? `replaces ${step.replaced} ${step.from} with ${program.name} ${step.to}`
    : `takes ${program.name} from ${step.from} to ${step.to}`;
  return {
    subject,
    states: [
      [step.replaced ?? program.name, step.from],
      [program.name, step.to],
    ],
    at,
    severity,
    message: `${cause} ${way}. ${effect}`,
    hint: severity === 'warning' ? safeWay : `${safeWay} ${WAIT_BETWEEN_MERGES}`,
  };
}
