import { knownScope } from '../../core/kubernetes/builtin-apis';
import { asCrd } from '../../core/kubernetes/crd';
import { groupKindOf, KINDS } from '../../core/kubernetes/object';
import type { ComponentPlan } from './components';

function bringsGroup({ driver, objects = [] }: ComponentPlan, group: string): boolean {
  const defines = objects.some(
    (object) => object.kind === KINDS.crd.kind && asCrd(object).defines.group === group,
  );
  return defines || (driver.chart?.apiGroups?.includes(group) ?? false);
}

/** The components that install the CRDs for a component's manifests. If no provider of a group is known, any unknown chart counts. */
function providersFor(component: ComponentPlan, components: readonly ComponentPlan[]): ComponentPlan[] {
  const custom = (component.objects ?? []).map(groupKindOf).filter((kind) => knownScope(kind) === undefined);
  return [...new Set(custom.map(({ group }) => group))].flatMap((group) => {
    const providers = components.filter((other) => bringsGroup(other, group));
    const mayGuess = providers.length === 0 && !component.config.dependsOn?.length;
    return mayGuess ? components.filter(({ driver }) => driver.chart && !driver.chart.upstream) : providers;
  });
}

/** What each component waits for: its `dependsOn`, and its implicit dependencies unless they would form a cycle. */
export function dependenciesOf(components: readonly ComponentPlan[]): Map<string, readonly string[]> {
  const edges = new Map(components.map(({ name, config }) => [name, config.dependsOn ?? []]));
  const reaches = (from: string, to: string, seen = new Set<string>()): boolean =>
    from === to ||
    (!seen.has(from) && (edges.get(from) ?? []).some((next) => reaches(next, to, seen.add(from))));
  for (const component of components) {
    const { name } = component;
    const required = components.filter(({ driver }) => component.driver.needs?.includes(driver.type));
    for (const needed of [...required, ...providersFor(component, components)])
      if (!reaches(needed.name, name)) edges.set(name, [...(edges.get(name) ?? []), needed.name]);
  }
  return edges;
}

/** Each component's depth. A cycle or an unknown name counts as no dependency: rules report those. */
export function syncWaves(edges: ReadonlyMap<string, readonly string[]>): Map<string, number> {
  const waves = new Map<string, number>();
  const waveOf = (name: string): number => {
    const dependencies = edges.get(name);
    if (dependencies === undefined) return -1;
    if (!waves.has(name)) {
      waves.set(name, -1);
      waves.set(name, 1 + Math.max(-1, ...dependencies.map(waveOf)));
    }
    return waves.get(name) ?? 0;
  };
  for (const name of edges.keys()) waveOf(name);
  return waves;
}
