import { finding, type Detail, type Finding, type Subject } from '../../core/finding';
import type { Rule } from '../../core/rule';
import { RULES } from '.';

/* Goes once every rule has its function. */

export function legacyFinding(id: string, subject: Subject, detail: Detail): Finding {
  return finding(RULES.get(id) as Rule, subject, detail);
}
