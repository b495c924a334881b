import type { Rule } from '../../../core/model/rule';
import { driverPitfalls } from '../drivers/pitfalls';

export const deleteKeepsData: Rule = {
  id: 'delete-keeps-data',
  stage: 'synth',
  severity: 'info',
  why: 'The EFS driver deletes the access point and leaves its files.',
  fix: 'Set `deleteAccessPointRootDir` either way.',
  cluster: driverPitfalls('delete-keeps-data'),
};
