import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { mapAt, mapsAt, unique, type Data } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import { KINDS } from '../../../core/kubernetes/object';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/release';
import { count } from '../../../core/text';
import { CSI_DRIVER, CSI_NODE } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { liveSubject, type Desired } from '../live/desired';
import { some } from '../live/differences';
import { admits, type NodeFacts } from './scheduling';
import { FORBIDDEN, type Survey } from './survey';
import type { Workloads } from './workloads';

interface Provisioner {
  readonly name: string;
  readonly subject: Subject;
  readonly release?: Release;
  /** Undefined when only the cluster can tell. */
  readonly isCsi?: boolean;
}

/** Those of the known drivers, with or without a class, and those that classes name. */
function provisioners({ resources, releases }: Desired): Provisioner[] {
  const installed = releases.flatMap((release) => {
    const name = providedBy(release);
    const kinds = driverOf(release)?.chart?.clusterKinds(release.installation.values) ?? [];
    return name ? [{ name, subject: release, release, isCsi: kinds.includes(KINDS.csiDriver) }] : [];
  });
  const named = resources
    .filter(({ kind }) => kind === 'StorageClass')
    .map((resource): Provisioner => {
      const name = provisionerOf(resource.object);
      const release = releases.find(({ application }) => application.component === resource.component);
      // The name of a CSI driver has no slash. A known type without a chart is one that the distribution runs.
      const isCsi = name.includes('/') ? false : driverBehind(resource, releases).driver && true;
      return { name, subject: release ?? resource, release, isCsi };
    });
  return unique([...installed, ...named], ({ name }) => name).filter(({ isCsi }) => isCsi !== false);
}

/** Where the driver's DaemonSets may run. Without any to go by: where an ordinary Linux pod may. */
function expectedOn(nodes: readonly NodeFacts[], templates: readonly Data[]): NodeFacts[] {
  const ready = nodes.filter(({ isReady }) => isReady);
  if (templates.length > 0)
    return ready.filter((node) => templates.some((template) => admits(node, template)));
  return ready.filter((node) => admits(node, {}) && node.labels['kubernetes.io/os'] !== 'windows');
}

export async function checkRegistration(
  survey: Survey,
  workloads: Workloads,
  nodes: readonly NodeFacts[],
): Promise<void> {
  const { desired, clusters } = survey;
  const candidates = provisioners(desired).filter(({ release }) => !release || workloads.has(release));
  if (candidates.length === 0) return;
  const listing = Promise.all([
    clusters.destination.list(
      CSI_NODE,
      (one) => [one.metadata.name, mapsAt(one, 'spec.drivers').map(({ name }) => name)] as const,
    ),
    candidates.every(({ isCsi }) => isCsi)
      ? []
      : clusters.destination.list(CSI_DRIVER, ({ metadata }) => metadata.name),
  ]);
  const found = await survey.read(liveSubject(desired), 'Driver registration', listing);
  if (found === FORBIDDEN) return;
  const [registered, declared]: [Map<string, unknown[]>, string[]] = [new Map(found[0]), found[1]];

  for (const { name, subject, release, isCsi } of candidates) {
    const has = (node: NodeFacts): boolean => registered.get(node.name)?.includes(name) ?? false;
    const daemons = (release && workloads.get(release))?.filter(({ kind }) => kind === 'DaemonSet') ?? [];
    const expected = expectedOn(
      nodes,
      daemons.map((daemon) => mapAt(daemon, 'spec.template')),
    );
    const lacking = expected.filter((node) => !has(node)).map((node) => node.name);
    if (!isCsi && !declared.includes(name) && !nodes.some(has)) {
      survey.skip(subject, `Driver registration: nothing in the cluster says that ${name} is a CSI driver.`);
    } else if (expected.length === 0) {
      survey.skip(subject, `Driver registration: there is no ready node that ${name} may run on.`);
    } else if (lacking.length > 0) {
      const hint =
        lacking.length === expected.length && daemons.length > 0
          ? `If its pods run, check kubeletDir, which is ${desired.facts.kubeletDir}.`
          : "Look at the driver's pods on these nodes.";
      const message = `${name} is not registered on ${lacking.length} of ${count(expected.length, 'node')}: ${some(lacking)}.`;
      survey.findings.push(legacyFinding('driver-not-registered', subject, { message, hint }));
    }
  }
}
