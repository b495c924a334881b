import type { Rule } from '../../../core/model/rule';
import { driverPitfalls, newPitfalls } from './pitfalls';

export const driverPitfall: Rule = {
  id: 'driver-pitfall',
  stage: 'synth',
  severity: 'error',
  why: 'The chart is known not to work with this source, version or value. It is less when it may still work.',
  fix: 'The finding names the way around it.',
  cluster: driverPitfalls('driver-pitfall'),
  change: newPitfalls('driver-pitfall'),
};
