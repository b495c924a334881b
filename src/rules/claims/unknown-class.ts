import type { Rule } from '../../../core/model/rule';
import { nearest } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { classNamesOf, holdsAllClasses } from './known-classes';
import { placeOf, requestsOf } from './requests';

export const unknownClass: Rule = {
  id: 'unknown-class',
  stage: 'check',
  severity: 'error',
  why: "A claim names a class that the cluster lacks, so it stays Pending, and its class cannot be changed afterwards. It is an error for a near miss of a class in Git, if the model holds all. Otherwise it is a warning, and in somebody's repository only a near miss is.",
  fix: 'Correct the name, or add the class. List one that the cluster already has under `builtinClasses`.',
  cluster(cluster) {
    const names = classNamesOf(cluster);
    return requestsOf(cluster).flatMap((request) => {
      const { subject, label, className } = request;
      if (className === '' || names.includes(className)) return [];
      const meant = nearest(className, names, className.length > 5 ? 2 : 1);
      if (!cluster.isComplete && meant === undefined) return [];
      // A name unlike all others is as likely that of a class which is managed elsewhere.
      const isSure = meant !== undefined && holdsAllClasses(cluster);
      return {
        subject,
        at: placeOf(request),
        severity: isSure ? 'error' : 'warning',
        message: `${label} names the class ${className}, which ${isSure ? 'the cluster lacks. The claim stays' : 'is not in Git. Unless something else makes it, the claim stays'} Pending.`,
        hint: meant
          ? `Did you mean ${meant}?`
          : `Add the class, or list it under builtinClasses.${names.length > 0 ? ` There are: ${listed(names)}.` : ''}`,
      };
    });
  },
};
