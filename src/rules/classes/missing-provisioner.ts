import { allProvidedBy, driverOf, driversOf, providedBy } from '../../../charts/drivers/lookup';
import { unique } from '../../../core/data';
import { unchecked } from '../../../core/finding';
import { allows } from '../../../core/kubernetes/rbac';
import type { Cluster } from '../../../core/model/cluster';
import type { Render } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { nearest } from '../../../core/suggest';

/** A provisioner without a CSIDriver gets its name from an argument, a variable or a configuration file. */
const configuredWords = read.once((cluster: Cluster): string[] => {
  const settings = cluster.workloads
    .flatMap(({ containers }) => containers)
    .flatMap(({ command, args, env }) => [...command, ...args, ...env.map(({ value }) => value)]);
  const files = cluster.ofKind('ConfigMap').flatMap(({ object }) => Object.values(read.textMap(object.data)));
  return [...settings, ...files].flatMap((text) => text.split(/[\s="',]+/));
});

/** An operator registers its drivers at run time, and some provisioners have a hard-coded name. */
function hidesItsProvisioners(render: Render): boolean {
  if (render.state !== 'rendered' || render.release.isInflated) return true;
  const { release, resources } = render;
  const mayCreate = (resource: string): boolean =>
    resources.some(({ kind, object }) => kind === 'ClusterRole' && allows(object, 'create', resource));
  const hasCsiDriver = resources.some(({ kind }) => kind === 'CSIDriver');
  return !driverOf(release) && (mayCreate('csidrivers') || (mayCreate('persistentvolumes') && !hasCsiDriver));
}

function mayHaveUnseenProvisioners({ renders, releases, applications, isComplete }: Cluster): boolean {
  const isNotRendered = ({ object }: Resource): boolean =>
    !releases.some((release) => release.application.object === object);
  if (renders.some(hidesItsProvisioners)) return true;
  if (isComplete) return false;
  return releases.length === 0 || renders.length < releases.length || applications.some(isNotRendered);
}

export const missingProvisioner = defineRule('missing-provisioner', 'check', {
  why: "Nothing in the cluster provides the class's provisioner, so its claims stay Pending. In a hand-written repository it is a warning, since the driver may be installed elsewhere.",
  fix: 'Correct the name or add the driver. For one that is installed in another way, waive this.',
  cluster(cluster) {
    const { storageClasses, snapshotClasses, releases, facts, isComplete } = cluster;
    const provided = unique([
      ...cluster.ofKind('CSIDriver').map(({ name }) => name),
      ...releases.flatMap(allProvidedBy),
      ...storageClasses.filter(({ renderedBy }) => renderedBy).map(({ provisioner }) => provisioner),
      ...facts.builtinProvisioners,
    ]);
    return [...storageClasses, ...snapshotClasses].flatMap((subject) => {
      const { provisioner, target } = subject;
      if (provisioner.startsWith('kubernetes.io/') || provided.includes(provisioner)) return [];
      if (configuredWords(cluster).includes(provisioner)) return [];
      const driver = driversOf(facts).ofProvisioner(provisioner);
      const sameDriver = driver && releases.find((release) => driverOf(release) === driver);
      const meant = (sameDriver && providedBy(sameDriver)) ?? nearest(provisioner, provided, 2);
      if (subject.component?.isInstalledElsewhere && !nearest(provisioner, provided, 2)) return [];
      const reason = `The provisioner of ${target} may come from an operator, or from something that is not rendered here.`;
      if (meant === undefined && mayHaveUnseenProvisioners(cluster)) return unchecked(subject, reason);
      const choices = provided.length > 0 ? ` Provided are: ${provided.join(', ')}.` : '';
      return {
        subject,
        at: ['provisioner'],
        severity: isComplete || meant ? 'error' : 'warning',
        message: `Nothing in the ${isComplete ? 'cluster' : 'input'} provides ${provisioner}, so claims of this class would stay Pending.`,
        hint: meant ? `Did you mean ${meant}?` : `Add its driver.${choices}`,
      };
    });
  },
});
