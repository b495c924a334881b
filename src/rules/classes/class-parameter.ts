import type { Rule } from '../../../core/model/rule';
import { driverPitfalls, newPitfalls } from '../drivers/pitfalls';

export const classParameter: Rule = {
  id: 'class-parameter',
  stage: 'synth',
  severity: 'error',
  why: 'The API server accepts any parameter, and the driver fails at the first claim. Parameters are immutable by then, and a new version of a driver may refuse one that the old one took. It is a warning when the driver only ignores the parameter, or when volumes that are made by hand still work.',
  fix: "Use the driver's typed props.",
  cluster: driverPitfalls('class-parameter'),
  change: newPitfalls('class-parameter'),
};
