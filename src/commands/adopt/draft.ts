import { driverOfProvisioner } from '../../../charts/drivers';
import type { Driver } from '../../../charts/drivers/driver';
import { helm } from '../../../charts/drivers/helm';
import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import { compareText, groupBy, unlessEmpty, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import type { Finding } from '../../../core/finding';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import type { WrittenResource } from '../../load/manifests/documents';
import type { ChartApplication } from './applications';
import { chartlessDriver, hostsOf } from './class-hosts';
import { classesConfig } from './classes';
import { componentConfig, type ComponentParts } from './component';
import { namespacesConfig, whyUnowned } from './namespaces';
import { leftInPlace, notAdopted, sift } from './notes';
import { orderOf } from './order';
import { projectNameOf, whyShared } from './project';
import type { Selection } from './selection';
import { withSameController } from './snapshots';

export interface DraftInput {
  readonly selection: Selection;
  /** The whole input, adopted or not. */
  readonly everything: readonly WrittenResource[];
  readonly facts: ClusterFacts;
  /** `PROVISIONER=APPLICATION`. */
  readonly provisioners: readonly string[];
  /** What earlier proofs have ruled out: objects, and the typed form of Applications. */
  readonly refused: ReadonlyMap<WrittenResource, unknown>;
  readonly untyped: ReadonlyMap<WrittenResource, unknown>;
}

/** One attempt at the cluster file. */
export interface Draft {
  /** `namespaces`, `components`, and `apiVersions` where they need it. */
  readonly config: Data;
  readonly components: readonly ComponentParts[];
  /** The objects that it has to give again. */
  readonly adopted: readonly WrittenResource[];
  readonly notes: readonly Finding[];
}

function homeless(resource: WrittenResource, hasHost: boolean): Finding {
  if (hasHost)
    return notAdopted(resource, 'A component has one VolumeSnapshotClass, and its driver has another.');
  const provisioner = provisionerOf(resource.object);
  if (provisioner === '') return notAdopted(resource, 'It has no provisioner, so the API server refuses it.');
  const hint = driverOfProvisioner(provisioner)
    ? "Keep its manifest, or adopt it together with its driver's Application."
    : `Keep its manifest. If an adopted Application runs the driver, add --provisioner ${provisioner}=APPLICATION.`;
  return notAdopted(
    resource,
    `No adopted Application is known to run ${provisioner}, and a class belongs to its driver.`,
    hint,
  );
}

function assignClasses(
  classes: readonly WrittenResource[],
  charts: readonly ChartApplication[],
  { provisioners }: DraftInput,
  notes: Finding[],
): Map<ChartApplication, WrittenResource[]> {
  const assigned = new Map(charts.map((chart) => [chart, [] as WrittenResource[]]));
  const isSnapshotClass = ({ object }: WrittenResource): boolean => object.kind === 'VolumeSnapshotClass';
  for (const resource of classes) {
    const hosts = hostsOf(resource, charts, provisioners);
    const host = hosts.find((one) => !isSnapshotClass(resource) || !assigned.get(one)?.some(isSnapshotClass));
    if (host) assigned.get(host)?.push(resource);
    else notes.push(homeless(resource, hosts.length > 0));
  }
  return assigned;
}

/** Components for the classes that need no chart. They make no Application, so any free name will do. */
function chartlessComponents(
  classes: readonly WrittenResource[],
  taken: readonly string[],
): [string, Data][] {
  return Array.from(
    groupBy(classes, (one) => chartlessDriver(one)?.type ?? ''),
    ([type, members]) => {
      let name = type;
      while (taken.includes(name)) name += '-classes';
      const driver = chartlessDriver(members[0]) as Driver;
      return [name, { type, storageClasses: classesConfig(name, driver, members).storageClasses }];
    },
  );
}

export function draftCluster(input: DraftInput): Draft {
  const { selection, facts, refused, untyped } = input;
  const notes: Finding[] = [];
  const isOpen = (resource: WrittenResource): boolean => !refused.has(resource);
  const nameOf = ({ application }: ChartApplication): string =>
    application.object.metadata.name.slice(facts.argocd.namePrefix.length);
  const charts = selection.charts
    .filter(({ application }) => isOpen(application))
    .sort((a, b) => compareText(nameOf(a), nameOf(b)));
  const projects = sift(selection.projects.filter(isOpen), notes, (project) => {
    const reason = whyShared(project, charts, input.everything);
    return reason === undefined ? undefined : leftInPlace(project, reason);
  });
  const namespaces = sift(selection.namespaces.filter(isOpen), notes, (one) =>
    whyUnowned(one, charts, facts),
  );
  const chartless = selection.classes.filter((one) => isOpen(one) && chartlessDriver(one));
  const hosted = selection.classes.filter((one) => isOpen(one) && !chartlessDriver(one));
  const assigned = assignClasses(hosted, charts, input, notes);
  const order = orderOf(new Map(charts.map((chart) => [nameOf(chart), chart.application])));

  const components = charts.map((chart): ComponentParts => {
    const { application, release } = chart;
    const classes = assigned.get(chart) ?? [];
    const isTyped =
      !untyped.has(application) &&
      classes.every(({ object }) => provisionerOf(object) === providedBy(release));
    return {
      ...chart,
      name: nameOf(chart),
      driver: (isTyped ? driverOf(release) : undefined) ?? (helm as Driver),
      classes,
      project: projects.find(({ object }) => object.metadata.name === projectNameOf(application.object)),
      ownsNamespace: namespaces.some(({ object }) => object.metadata.name === release.namespace),
      order: order.get(nameOf(chart)),
    };
  });
  const drafted = components.map((parts) => [parts, componentConfig(parts, facts)] as const);
  const config = {
    namespaces: unlessEmpty(namespacesConfig(namespaces, drafted, selection.own, facts)),
    components: Object.fromEntries([
      ...drafted.map(([{ name }, component]) => [name, component] as const),
      ...chartlessComponents(chartless, charts.map(nameOf)),
    ]),
  };
  return {
    config: withSameController(config, components, facts),
    components,
    adopted: [
      ...components.flatMap((one) => [one.application, ...one.classes]),
      ...projects,
      ...namespaces,
      ...chartless,
    ],
    notes,
  };
}
