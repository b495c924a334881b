import { findPath, formatPath, type Path } from '../../../core/data';
import type { Rule } from '../../../core/model/rule';

const firstNull = (values: unknown): Path | undefined => findPath(values, (scalar) => scalar === null);

export const nullValues: Rule = {
  id: 'null-values',
  stage: 'synth',
  severity: 'info',
  why: 'A client-side apply strips nulls from `valuesObject`, so these values go out as a `helm.values` string.',
  fix: 'Nothing is wrong. Without the null, they go out as `valuesObject` again.',
  cluster: ({ releases }) =>
    releases.flatMap((subject) => {
      const path = firstNull(subject.values);
      if (path === undefined) return [];
      const [at, name] = [['values', ...path], formatPath(path)];
      // A cluster file has no say in the form, so its author is told why the form has changed.
      if (subject.application.component) {
        const message = `${name} is null, so the values go out as a helm.values string instead of valuesObject.`;
        return { subject, at, message, hint: 'Nothing to do: in valuesObject the null could get lost.' };
      }
      const message = `${name} is null, and a client-side apply strips nulls from valuesObject.`;
      const hint = 'Apply the Application server-side, or move its values into the helm.values string.';
      return firstNull(subject.source.helm.valuesObject) ? { subject, at, message, hint } : [];
    }),
};
