import type { Rule } from '../../../core/model/rule';
import { driverPitfalls, newPitfalls } from '../drivers/pitfalls';

export const unsafePath: Rule = {
  id: 'unsafe-path',
  stage: 'synth',
  severity: 'error',
  why: 'With this path pattern or driver version, deleting one volume removes the wrong directory. It is a warning for a Retain class, whose volumes are at risk only once their policy is changed.',
  fix: 'Give each volume a directory of its own, upgrade the driver, or set `onDelete: retain`.',
  cluster: driverPitfalls('unsafe-path'),
  change: newPitfalls('unsafe-path'),
};
