import type { ClusterPlan } from '../../../../charts/plan';
import { getOwn } from '../../../../core/data';
import type { Finding } from '../../../../core/finding';
import { suggestion } from '../../../../core/suggest';
import type { ConfiguredCluster } from '../cluster';
import { located, type ConfigFinding } from '../findings';
import { combinations } from './combinations';

/** The path from one component to another along `dependsOn`, if there is one. */
function route(plan: ClusterPlan, from: string, to: string, seen = new Set<string>()): string[] | undefined {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of plan.components.find(({ name }) => name === from)?.config.dependsOn ?? []) {
    const rest = route(plan, next, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

function whyInvalid(
  plan: ClusterPlan,
  name: string,
  dependency: string,
): [message: string, hint: string] | undefined {
  const other = plan.components.find((component) => component.name === dependency);
  const remove = 'remove it from dependsOn';
  if (other === undefined) {
    if (getOwn(plan.config.components, dependency)) return ['is disabled', `Enable it, or ${remove}.`];
    const others = plan.components.flatMap((component) => (component.name === name ? [] : component.name));
    return ['is not a component of this cluster', suggestion(dependency, others)];
  }
  if (!other.release && !other.objects)
    return ['has no Application: classes sync after all components', 'Remove it from dependsOn.'];
  if (other.config.sync?.automated === false) {
    return ['is synced by hand, so nothing can wait for it', `Turn its automated sync on, or ${remove}.`];
  }
  const cycle = route(plan, dependency, name);
  return cycle && [`closes a cycle: ${[name, ...cycle].join(' → ')}`, 'Remove one of these dependencies.'];
}

function dependencies(plan: ClusterPlan, dropped: readonly string[]): ConfigFinding[] {
  return plan.components.flatMap(({ name, config }) =>
    (config.dependsOn ?? []).flatMap((dependency, index): ConfigFinding[] => {
      const invalid = dropped.includes(dependency) ? undefined : whyInvalid(plan, name, dependency);
      if (!invalid) return [];
      const [cause, hint] = invalid;
      const message = `${name} depends on ${dependency}, which ${cause}.`;
      return [{ rule: 'invalid-dependency', at: ['components', name, 'dependsOn', index], message, hint }];
    }),
  );
}

/** The findings about a cluster file that the generated objects would not show. */
export function planFindings(plan: ClusterPlan, { layers, dropped }: ConfiguredCluster): Finding[] {
  return located(plan.facts.name, layers, [...combinations(plan), ...dependencies(plan, dropped)]);
}
