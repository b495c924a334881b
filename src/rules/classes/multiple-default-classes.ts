import { unique } from '../../../core/data';
import { isStorageClass } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { hiddenClassesOf } from '../../../charts/drivers/lookup';
import { severityOfHidden } from './hidden';

export const multipleDefaultClasses: Rule = {
  id: 'multiple-default-classes',
  stage: 'synth',
  severity: 'error',
  why: "Kubernetes accepts several default classes and picks the newest, so where a claim lands depends on the order of syncs. The distribution's classes count, and `check` also counts those that charts make.",
  fix: "Keep one. If the distribution's class is gone or no longer the default, say so in `builtinClasses`.",
  cluster(cluster) {
    const { storageClasses, facts, releases } = cluster;
    const defaults = storageClasses.filter(({ isDefault }) => isDefault);
    const ours = unique(defaults, ({ name }) => name);
    const builtin = facts.builtinClasses.filter(
      (builtinClass) =>
        builtinClass.default && !storageClasses.some(({ name }) => name === builtinClass.name),
    );
    const hidden = hiddenClassesOf(releases).filter(
      (hiddenClass) => hiddenClass.default && !ours.some(({ name }) => name === hiddenClass.name),
    );
    const names = [
      ...hidden.map(({ name, release }) => `${name} (which ${release.chartName} makes by itself)`),
      ...builtin.map(({ name }) => `${name} (built in)`),
      ...ours.map(
        ({ name, renderedBy }) => name + (renderedBy ? ` (from the chart ${renderedBy.chartName})` : ''),
      ),
    ];
    const switches = hidden.map(({ defaultSwitch, release }) =>
      defaultSwitch ? ` In ${release.chartName}, set ${defaultSwitch} to false.` : '',
    );
    // The first one is not at fault.
    return [...ours, ...hidden.map(({ release }) => release)]
      .slice(builtin.length > 0 ? 0 : 1)
      .map((subject) => ({
        subject,
        severity: 'application' in subject ? severityOfHidden(subject, cluster) : undefined,
        at: ['default'],
        message: `The cluster has ${names.length} default classes: ${names.join(', ')}. The newest gets the claims.`,
        hint: `Keep one default.${switches.join('')}${builtin.length > 0 ? " If the cluster's own class is not its default, say so in builtinClasses." : ''}`,
      }));
  },
  live({ classes }) {
    const defaults = classes.filter(({ live }) => live && isStorageClass(live) && live.isDefault);
    const { subject } = defaults.findLast(({ wanted }) => wanted) ?? defaults.at(-1) ?? {};
    if (subject === undefined || defaults.length < 2) return [];
    const message = `The cluster has ${defaults.length} default classes: ${listed(defaults.map(({ name }) => name))}. The newest gets the claims.`;
    return [
      { subject, at: ['default'], message, hint: 'Remove the is-default-class annotation from all but one.' },
    ];
  },
};
