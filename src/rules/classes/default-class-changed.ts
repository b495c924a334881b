import { latest } from '../../../core/fate/transition';
import { isStorageClass, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';

const isDefault = (resource: Resource | undefined): boolean =>
  resource !== undefined && isStorageClass(resource) && resource.isDefault;

export const defaultClassChanged: Rule = {
  id: 'default-class-changed',
  stage: 'diff',
  severity: 'warning',
  why: 'New claims that name no class get another one, and so do those that are still waiting for one.',
  fix: 'Make sure that this suits the workloads that rely on the default.',
  change({ objects }) {
    const changed = objects.filter(({ before, after }) => isDefault(before) !== isDefault(after));
    const lost = changed.filter(({ before }) => isDefault(before)).map(latest);
    const gained = changed.filter(({ after }) => isDefault(after)).map(latest);
    const subject = gained[0] ?? lost[0];
    if (subject === undefined) return [];
    const [old, fresh] = [lost, gained].map((some) => some.map(({ name }) => name).join(', '));
    const steps = [
      old && `${old} stops being the default class`,
      fresh && `${fresh} becomes the default class`,
    ];
    return [
      {
        subject,
        states: [old, fresh],
        at: ['default'],
        message: `${steps.filter(Boolean).join(', and ')}. That decides where claims go that name none, waiting ones included.`,
        hint: 'Make sure that this suits the workloads that rely on the default.',
      },
    ];
  },
};
