import type { Rule } from '../../../core/model/rule';

export const leftInPlace: Rule = {
  id: 'left-in-place',
  stage: 'adopt',
  severity: 'info',
  why: "The object is not Stowage's to own: a shared project, a class that a chart makes, or another kind.",
  fix: 'Nothing is wrong. Keep its manifest, if it has one, when you remove the adopted ones.',
};
