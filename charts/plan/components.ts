import { own, sortedEntries } from '../../core/data';
import type { ClusterFacts } from '../../core/model/facts';
import { driverOfType } from '../drivers';
import type { Driver } from '../drivers/driver';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../drivers/snapshot-controller';
import type { ClusterConfig } from '../props/cluster';
import { snapshotProps, type ComponentConfig } from '../props/component';
import { fill, type Filled } from '../props/fields';
import { planClass, provisionerOf, type ClassPlan } from './classes';
import { planRelease, type ReleasePlan } from './release';

export type SnapshotPlan = Filled<typeof snapshotProps> & { readonly name: string; readonly driver: string };

export interface ComponentPlan {
  readonly name: string;
  readonly driver: Driver;
  readonly config: ComponentConfig;
  readonly release?: ReleasePlan;
  readonly classes: readonly ClassPlan[];
  readonly snapshotClass?: SnapshotPlan;
  /** For a snapshot controller that nobody declared: the component that asked for snapshots. */
  readonly impliedBy?: string;
}

function planComponent(name: string, config: ComponentConfig, facts: ClusterFacts): ComponentPlan {
  const driver = driverOfType(config.type);
  if (driver === undefined) throw new Error(`Component ${name} has the unknown type ${config.type}.`);
  const release = planRelease(name, config, driver, facts);
  const base = { name, driver, config, release, classes: [] };
  const { classes: spec } = driver;
  if (spec === undefined) return base;

  const classes = sortedEntries(config.storageClasses).map(([className, given]) =>
    planClass(className, given, spec, config, release?.installation),
  );
  if (!config.snapshots) return { ...base, classes };
  const provisioner = provisionerOf(spec, config, release?.installation) || (classes[0]?.provisioner ?? '');
  const snapshots = fill(snapshotProps, config.snapshots);
  return {
    ...base,
    classes,
    snapshotClass: { ...snapshots, name: snapshots.name ?? name, driver: provisioner },
  };
}

function runsSnapshotController({ driver, release }: ComponentPlan): boolean {
  if (release === undefined) return false;
  const { address, installation } = release;
  return isSnapshotController(driver, address.chart ?? address.path ?? '', installation.values);
}

/** The enabled components, by name, with a snapshot controller if one is needed and missing. */
export function planComponents(config: ClusterConfig, facts: ClusterFacts): ComponentPlan[] {
  const components = sortedEntries(config.components)
    .filter(([, component]) => component.enabled !== false)
    .map(([name, component]) => planComponent(name, component, facts));

  const { type } = snapshotController;
  const asker = components.find(({ snapshotClass }) => snapshotClass?.controller);
  const isTaken = components.some(({ name }) => name === type);
  if (!asker || isTaken || facts.hasSnapshotController || components.some(runsSnapshotController))
    return components;
  const implied = planComponent(type, { type, version: IMPLIED_CONTROLLER_VERSION }, facts);
  return [...components, { ...implied, impliedBy: asker.name }];
}

/** Each component's depth in `dependsOn`. A cycle or an unknown name counts as no dependency: rules report those. */
export function syncWaves(components: readonly ComponentPlan[]): Map<string, number> {
  const configs = Object.fromEntries(components.map(({ name, config }) => [name, config]));
  const waves = new Map<string, number>();
  const waveOf = (name: string): number => {
    const config = own(configs, name);
    if (config === undefined) return -1;
    if (!waves.has(name)) {
      waves.set(name, -1);
      waves.set(name, 1 + Math.max(-1, ...(config.dependsOn ?? []).map(waveOf)));
    }
    return waves.get(name) ?? 0;
  };
  components.forEach(({ name }) => waveOf(name));
  return waves;
}
