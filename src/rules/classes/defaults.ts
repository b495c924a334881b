import { hiddenClassesOf } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import { latest } from '../../../core/fate/transition';
import type { Severity } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { BuiltinClass } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isStorageClass, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { listed } from '../../../core/text';

/**
 * A user who states `type: helm` sets all of the chart's values, and a driver may make a class by itself from those.
 * That is an error once the chart is rendered, as in `check`. It does not stop `synth`.
 */
function severityOfHidden({ application }: Release, { renders }: Cluster): Severity {
  return application.component?.type === 'helm' && renders.length === 0 ? 'warning' : 'error';
}

const isDefault = (resource: Resource | undefined): boolean =>
  resource !== undefined && isStorageClass(resource) && resource.isDefault;

export const builtinClassConflict = defineRule('builtin-class-conflict', 'synth', {
  why: 'The distribution, or a driver such as Longhorn, already manages a class of this name. The two owners would undo each other.',
  fix: 'Choose another name, or take the class out of `builtinClasses` if the cluster does not have it.',
  cluster: (cluster) =>
    cluster.storageClasses.flatMap((subject) => {
      const isNamed = ({ name }: BuiltinClass): boolean => name === subject.name;
      const maker = hiddenClassesOf(cluster.releases).find(isNamed)?.release;
      if (maker) {
        const message = `${maker.chartName} makes a class ${subject.name} by itself, and deletes any other of that name.`;
        return { subject, severity: severityOfHidden(maker, cluster), message, hint: 'Choose another name.' };
      }
      if (!cluster.facts.builtinClasses.some(isNamed)) return [];
      return {
        subject,
        message: `The cluster already has a class ${subject.name}, which its distribution manages.`,
        hint: 'Choose another name, or leave it out of builtinClasses if the cluster does not have it.',
      };
    }),
});

export const multipleDefaultClasses = defineRule('multiple-default-classes', 'synth', {
  why: "Kubernetes accepts several default classes and picks the newest, so where a claim lands depends on the order of syncs. The distribution's classes count, and `check` also counts those that charts make.",
  fix: "Keep one. If the distribution's class is gone or no longer the default, say so in `builtinClasses`.",
  cluster(cluster) {
    const { storageClasses, facts, releases } = cluster;
    const inGit = unique(storageClasses.filter(isDefault), ({ name }) => name);
    const builtin = facts.builtinClasses.filter(
      (builtinClass) =>
        builtinClass.default && !storageClasses.some(({ name }) => name === builtinClass.name),
    );
    const hidden = hiddenClassesOf(releases).filter(
      (hiddenClass) => hiddenClass.default && !inGit.some(({ name }) => name === hiddenClass.name),
    );
    const names = [
      ...hidden.map(({ name, release }) => `${name} (which ${release.chartName} makes by itself)`),
      ...builtin.map(({ name }) => `${name} (built in)`),
      ...inGit.map(
        ({ name, renderedBy }) => name + (renderedBy ? ` (from the chart ${renderedBy.chartName})` : ''),
      ),
    ];
    const switches = hidden.map(({ defaultSwitch, release }) =>
      defaultSwitch ? ` In ${release.chartName}, set ${defaultSwitch} to false.` : '',
    );
    // One default is fine, so the first is not reported.
    return [...inGit, ...hidden.map(({ release }) => release)]
      .slice(builtin.length > 0 ? 0 : 1)
      .map((subject) => ({
        subject,
        severity: 'application' in subject ? severityOfHidden(subject, cluster) : undefined,
        at: ['default'],
        faults: [...names.keys()],
        message: `The cluster has ${names.length} default classes: ${names.join(', ')}. The newest gets the claims.`,
        hint: `Keep one default.${switches.join('')}${builtin.length > 0 ? " If the cluster's own class is not its default, say so in builtinClasses." : ''}`,
      }));
  },
  live({ classes }) {
    const defaults = classes.filter(({ live }) => isDefault(live));
    const { subject } = defaults.findLast(({ wanted }) => wanted) ?? defaults.at(-1) ?? {};
    if (subject === undefined || defaults.length < 2) return [];
    const message = `The cluster has ${defaults.length} default classes: ${listed(defaults.map(({ name }) => name))}. The newest gets the claims.`;
    const hint = 'Remove the is-default-class annotation from all but one.';
    return [{ subject, at: ['default'], message, hint }];
  },
});

const CHECK_WORKLOADS = 'Make sure that this suits the workloads that rely on the default.';

export const defaultClassChanged = defineRule('default-class-changed', 'diff', {
  severity: 'warning',
  why: 'New claims that set no class get a different class. So do existing claims that are still waiting for a class.',
  fix: CHECK_WORKLOADS,
  change({ objects }) {
    const changed = objects.filter(({ before, after }) => isDefault(before) !== isDefault(after));
    const lost = changed.filter(({ before }) => isDefault(before)).map(latest);
    const gained = changed.filter(({ after }) => isDefault(after)).map(latest);
    const subject = gained[0] ?? lost[0];
    if (subject === undefined) return [];
    const [oldNames, newNames] = [lost, gained].map((classes) => classes.map(({ name }) => name).join(', '));
    const steps = [
      oldNames && `${oldNames} stops being the default class`,
      newNames && `${newNames} becomes the default class`,
    ];
    const message = `${steps.filter(Boolean).join(', and ')}. That affects every claim that sets no class, including claims that are still waiting.`;
    return [{ subject, states: [oldNames, newNames], at: ['default'], message, hint: CHECK_WORKLOADS }];
  },
});
