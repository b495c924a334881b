import type { Rule } from '../../../core/rule';

export const literalSecret: Rule = {
  id: 'literal-secret',
  stage: 'synth',
  severity: 'error',
  why: 'A token, password or private key would be committed, and shown to all who can read the Application.',
  fix: 'Put it in a Secret, refer to that by name, and replace the value if it has been pushed.',
};
