import type { Rule } from '../../../core/model/rule';
import { driverPitfalls } from '../drivers/pitfalls';

export const classParameter: Rule = {
  id: 'class-parameter',
  stage: 'synth',
  severity: 'error',
  why: 'The API server accepts any parameter, and the driver fails at the first claim. Parameters are immutable by then. It is a warning when the driver only ignores the parameter.',
  fix: "Use the driver's typed props.",
  cluster: driverPitfalls('class-parameter'),
};
