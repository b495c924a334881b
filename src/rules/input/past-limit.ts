import type { Subject } from '../../../core/finding';
import { defineRule, type Observation } from '../../../core/model/rule';

function refusal(subject: Subject, reason: string): Observation {
  const hint = 'Use fewer or smaller aliases, less nesting, or shorter strings.';
  return { subject, message: `${subject.target} is not checked. ${reason}`, hint };
}

export const pastLimit = defineRule('past-limit', 'check', {
  why: "A file that an Application reads is past a limit on YAML's aliases, nesting or strings. It is not handed to Helm or Kustomize, where it could take gigabytes of memory, so the Application is not checked.",
  fix: 'The finding names the file and the limit.',
  cluster: ({ uncheckedInputs, renders }) => [
    ...uncheckedInputs.flatMap(({ subject, reason, isPastLimit }) =>
      isPastLimit ? refusal(subject, reason) : [],
    ),
    // The build of the kustomization reports a chart that Kustomize inflates.
    ...renders.flatMap((render) =>
      render.state !== 'rendered' && render.isPastLimit && !render.release.isInflated
        ? refusal(render.release, render.reason)
        : [],
    ),
  ],
});
