import { finding, type Detail, type Finding, type Subject } from '../../../core/finding';
import { ADOPT_RULES } from '../../rules/tables/adopt';

export const KEEP_MANIFEST = 'Keep its manifest where it is.';

export function report(rule: keyof typeof ADOPT_RULES, subject: Subject, detail: Detail): Finding {
  return finding(ADOPT_RULES[rule], subject, detail);
}

/** A sentence that opens with the object, such as "StorageClass nas has no provisioner." */
export const sentenceAbout = ({ target }: Subject, predicate: string): string =>
  `${target.replace('/', ' ')} ${predicate}`;

/** Reports an object that a cluster file should hold, and cannot. */
export function cannotAdopt(subject: Subject, predicate: string, hint = KEEP_MANIFEST): Finding {
  return report('not-adopted', subject, { message: sentenceAbout(subject, predicate), hint });
}

/** Reports an object that Stowage should not own. */
export function leave(subject: Subject, predicate: string, hint = KEEP_MANIFEST): Finding {
  return report('left-in-place', subject, { message: sentenceAbout(subject, predicate), hint });
}
