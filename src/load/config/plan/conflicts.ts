import type { ClusterPlan } from '../../../../charts/plan';
import { parameterKey, typedParameters } from '../../../../charts/plan/classes';
import type { ComponentPlan } from '../../../../charts/plan/components';
import { formatPath, getOwn, sameData, toPath, valueAt, type Path } from '../../../../core/data';
import { DEFAULT_CLASS } from '../../../../core/kubernetes/object';
import { DEFAULT_KUBELET_DIR } from '../../../../core/model/facts';
import { atLeast } from '../../../../core/versions';
import type { ConfigFinding } from '../validate';

function conflict(at: Path, key: string, prop: string): ConfigFinding {
  const message = `${key} overrides what ${prop} asks for.`;
  return { rule: 'conflicting-value', at, message, hint: `Remove one of the two, or make them agree.` };
}

function valueConflicts(
  { name, config, release, driver }: ComponentPlan,
  plan: ClusterPlan,
): ConfigFinding[] {
  if (release === undefined) return [];
  const { values } = release.installation;
  const key = release.addedKey === undefined ? config.source?.valuesKey : undefined;
  const at = ['components', name, 'values', ...(key ? [key] : [])];
  const report = (path: Path, prop: string): ConfigFinding =>
    conflict([...at, ...path], `values.${formatPath(path)}`, prop);
  const findings = release.settings.flatMap(({ path, value, prop, accepts }) => {
    if (prop === undefined || (prop !== 'kubeletDir' && valueAt(config, prop) === undefined)) return [];
    const actual = valueAt(values, path);
    return sameData(actual, value) || accepts?.(actual) ? [] : [report(toPath(path), prop)];
  });
  // Stowage never writes the default directory into the values, but they can still contradict a cluster that states it.
  const kubeletKey = driver.chart?.kubeletDir?.path;
  const kubeletDir = kubeletKey === undefined ? undefined : valueAt(values, kubeletKey);
  const statesDefault = plan.config.kubeletDir !== undefined && plan.facts.kubeletDir === DEFAULT_KUBELET_DIR;
  const isOther = typeof kubeletDir === 'string' && kubeletDir.replace(/\/$/, '') !== DEFAULT_KUBELET_DIR;
  if (kubeletKey && statesDefault && isOther) findings.push(report(toPath(kubeletKey), 'kubeletDir'));
  return findings;
}

function classConflicts({ name, config, driver: { classes } }: ComponentPlan): ConfigFinding[] {
  if (classes === undefined) return [];
  return Object.entries(config.storageClasses ?? {}).flatMap(([className, storageClass]) => {
    const at = ['components', name, 'storageClasses', className];
    const { parameters = {}, annotations } = storageClass;
    const findings = Object.entries(typedParameters(classes, storageClass)).flatMap(([typedKey, value]) => {
      const key = parameterKey(classes, parameters, typedKey);
      if (key === undefined || parameters[key] === value) return [];
      const props = Object.entries(classes.parameters ?? {});
      const [prop = 'a prop of the class'] = props.find(([, parameter]) => parameter === typedKey) ?? [];
      return [conflict([...at, 'parameters', key], formatPath(['parameters', key]), prop)];
    });
    const annotated = getOwn(annotations, DEFAULT_CLASS);
    if (
      annotated !== undefined &&
      storageClass.default !== undefined &&
      annotated !== String(storageClass.default)
    ) {
      findings.push(
        conflict([...at, 'annotations', DEFAULT_CLASS], `The annotation ${DEFAULT_CLASS}`, 'default'),
      );
    }
    return findings;
  });
}

export function conflicts(plan: ClusterPlan): ConfigFinding[] {
  return plan.components.flatMap((component) => [
    ...valueConflicts(component, plan),
    ...classConflicts(component),
  ]);
}

/** Finds the components whose chart is too old to be told the cluster's kubelet directory. */
export function kubeletDirs({ components, facts }: ClusterPlan): ConfigFinding[] {
  return components.flatMap(({ name, driver, release, config }): ConfigFinding[] => {
    const since = driver.chart?.kubeletDir?.since;
    const version = release?.installation.version;
    const isFloating = version !== undefined && !/\d/.test(version);
    if (!since || facts.kubeletDir === DEFAULT_KUBELET_DIR || atLeast(version, since) || isFloating)
      return [];
    const [cause, hint] = version
      ? [`chart ${version} cannot take it`, `Use chart ${since} or later.`]
      : [
          `only chart ${since} and later take it`,
          "Set source.chartVersion to the version of the driver's own chart.",
        ];
    const key = version === config.version ? ['version'] : ['source', 'chartVersion'];
    const message = `The kubelet directory is ${facts.kubeletDir}, and ${cause}.`;
    return [{ rule: 'kubelet-dir-unsupported', at: ['components', name, ...key], message, hint }];
  });
}
