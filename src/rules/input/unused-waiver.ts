import type { Rule } from '../../../core/model/rule';

export const unusedWaiver: Rule = {
  id: 'unused-waiver',
  stage: 'input',
  severity: 'warning',
  why: 'A waiver that matches nothing is a slip, or is left over and would hide a later finding.',
  fix: 'Correct its target or remove it. It is judged only by a command that runs its rule.',
};
