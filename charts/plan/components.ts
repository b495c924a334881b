import { sortedEntries } from '../../core/data';
import { fill, type Filled } from '../../core/fields';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import type { Driver } from '../drivers/driver';
import { manifests } from '../drivers/generic';
import { driversOf } from '../drivers/lookup';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../drivers/snapshot-controller';
import type { ClusterConfig } from '../props/cluster';
import { snapshotProps, type ComponentConfig } from '../props/component';
import { planClass, provisionerOf, type ClassPlan } from './classes';
import { planRelease, type ReleasePlan } from './release';

export type SnapshotPlan = Filled<typeof snapshotProps> & { readonly name: string; readonly driver: string };

export interface ComponentPlan {
  readonly name: string;
  readonly driver: Driver;
  readonly config: ComponentConfig;
  readonly release?: ReleasePlan;
  readonly classes: readonly ClassPlan[];
  readonly snapshotClasses: readonly SnapshotPlan[];
  /** For `type: manifests`. */
  readonly objects?: readonly KubeObject[];
  /** For one that nobody declared: the component that asked for it, and by which key. */
  readonly impliedBy?: readonly [component: string, key: string];
}

function planComponent(name: string, config: ComponentConfig, facts: ClusterFacts): ComponentPlan {
  const driver = driversOf(facts).ofType(config.type);
  if (driver === undefined) throw new Error(`Component ${name} has the unknown type ${config.type}.`);
  const release = planRelease(name, config, driver, facts);
  const objects =
    driver.type === manifests.type ? ((config.objects ?? []) as readonly KubeObject[]) : undefined;
  const base = { name, driver, config, release, objects, classes: [], snapshotClasses: [] };
  const { classes: spec } = driver;
  if (spec === undefined) return base;

  const classes = sortedEntries(config.storageClasses).map(([className, given]) =>
    planClass(className, given, spec, config, release?.installation),
  );
  const provisioner = provisionerOf(spec, config, release?.installation) || (classes[0]?.provisioner ?? '');
  const first = fill(snapshotProps, config.snapshots);
  const more = sortedEntries(config.snapshotClasses).map(([key, given]) => ({
    ...fill(snapshotProps, given),
    name: key,
    controller: first.controller,
  }));
  // A driver with several provisioners gets a snapshot class for each that has a class.
  const used = spec.moreProvisioners
    ? [...new Set(classes.map((storageClass) => storageClass.provisioner))]
    : [];
  const firsts = (used.length > 0 ? used : [provisioner]).map((one) => ({
    ...first,
    name: `${first.name ?? name}${used.length > 1 ? `-${one.split('.').at(-4)}` : ''}`,
    driver: one,
  }));
  const snapshotClasses = [
    ...(config.snapshots ? firsts : []),
    ...more.map((one) => ({ ...one, driver: used[0] ?? provisioner })),
  ];
  const completed = (one: SnapshotPlan): SnapshotPlan => ({
    ...one,
    parameters: {
      ...(release && spec.snapshotParameters?.(release.installation, one.driver)),
      ...one.parameters,
    },
  });
  return { ...base, classes, snapshotClasses: snapshotClasses.map(completed) };
}

/** The components that others cannot do without, unless the cluster has their chart or their name. */
function companionsOf(components: readonly ComponentPlan[], facts: ClusterFacts): ComponentPlan[] {
  return components.flatMap(({ name, driver, config }) => {
    const wanted = driver.companion?.(name, config);
    const plan = wanted && planComponent(...wanted, facts);
    const isThere = components.some(
      (component) =>
        component.name === plan?.name || component.release?.address.chart === plan?.release?.address.chart,
    );
    return plan && !isThere ? { ...plan, impliedBy: [name, 'version'] as const } : [];
  });
}

function runsSnapshotController({ driver, release }: ComponentPlan): boolean {
  if (release === undefined) return false;
  const { address, installation } = release;
  return isSnapshotController(driver, address.chart ?? address.path ?? '', installation.values);
}

/** The enabled components, by name, with a snapshot controller if one is needed and missing. */
export function planComponents(config: ClusterConfig, facts: ClusterFacts): ComponentPlan[] {
  const enabled = sortedEntries(config.components).filter(([, component]) => component.enabled !== false);
  const configs = enabled.map(([, one]) => one);
  const declared = enabled.map(([name, one]) =>
    planComponent(name, { ...driversOf(facts).ofType(one.type)?.inherited?.(configs), ...one }, facts),
  );
  const components = [...declared, ...companionsOf(declared, facts)];

  const { type } = snapshotController;
  const asker = components.find(({ snapshotClasses }) => snapshotClasses[0]?.controller);
  const isTaken = components.some(({ name }) => name === type);
  if (!asker || isTaken || facts.hasSnapshotController || components.some(runsSnapshotController))
    return components;
  const implied = planComponent(type, { type, version: IMPLIED_CONTROLLER_VERSION }, facts);
  return [...components, { ...implied, impliedBy: [asker.name, 'snapshots'] }];
}
