import type { Rule } from '../../../core/model/rule';

export const builtinClassConflict: Rule = {
  id: 'builtin-class-conflict',
  stage: 'synth',
  severity: 'error',
  why: 'The distribution already manages a class of this name. The two owners would undo each other.',
  fix: 'Choose another name, or take the class out of `builtinClasses` if the cluster does not have it.',
  cluster: ({ storageClasses, facts }) =>
    storageClasses
      .filter((one) => facts.builtinClasses.some(({ name }) => name === one.name))
      .map((subject) => ({
        subject,
        message: `The cluster already has a class ${subject.name}, which its distribution manages.`,
        hint: 'Choose another name, or leave it out of builtinClasses if the cluster does not have it.',
      })),
};
