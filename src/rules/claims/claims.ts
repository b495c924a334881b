import { driverBehind, hiddenClassesOf } from '../../../charts/drivers/lookup';
import { getOwn, textAt, textsAt, valueAt, type Path } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { allows } from '../../../core/kubernetes/rbac';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { asClaim } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { BuiltinClass } from '../../../core/model/facts';
import { isClaim, isVolume, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { nearest } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { classNamed } from '../data/reclaim';

/** A claim or a StatefulSet's claim template that a provisioner has to serve. */
interface VolumeRequest {
  readonly subject: Resource;
  /** Such as `PersistentVolumeClaim/data`, or `The claim template of StatefulSet/db`. */
  readonly label: string;
  /** Empty for the default class. */
  readonly className: string;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
  /** The place in a cluster file that a finding points to. */
  readonly at: Path;
}

function claimsOf(resource: Resource): readonly KubeObject[] {
  return isClaim(resource) ? [resource.object] : (asStatefulSet(resource.object)?.claimsOf(0) ?? []);
}

/** A claim that can bind an existing volume needs no class, whatever class it asks for. */
const requestsOf = once((cluster: Cluster): VolumeRequest[] => {
  const volumeClasses = cluster.resources.filter(isVolume).map(({ className }) => className);
  return cluster.resources.flatMap((subject) =>
    claimsOf(subject).flatMap((claim) => {
      const { className, volumeName } = asClaim(claim);
      const wantsNone = className === '' && valueAt(claim, 'spec.storageClassName') === '';
      const mayBind = volumeName || valueAt(claim, 'spec.selector') || volumeClasses.includes(className);
      if (wantsNone || mayBind || cluster.isContext(subject)) return [];
      return {
        subject,
        label: isClaim(subject) ? subject.target : `The claim template of ${subject.target}`,
        className,
        accessModes: textsAt(claim, 'spec.accessModes'),
        volumeMode: textAt(claim, 'spec.volumeMode') ?? 'Filesystem',
        at: subject.renderedBy ? ['values'] : ['spec'],
      };
    }),
  );
});

/** The classes that the cluster has although Git does not declare them. */
function undeclaredClasses({ facts, releases }: Cluster): BuiltinClass[] {
  return [...facts.builtinClasses, ...hiddenClassesOf(releases)];
}

/** Whether Git shows every class. An unrendered source or an operator may create classes that Git does not show. */
function holdsAllClasses(cluster: Cluster): boolean {
  return (
    cluster.isComplete &&
    cluster.uncheckedInputs.length === 0 &&
    cluster.rendered.length === cluster.releases.length &&
    !cluster.ofKind('ClusterRole').some(({ object }) => allows(object, 'create', 'storageclasses'))
  );
}

export const unknownClass = defineRule('unknown-class', 'check', {
  why: "A claim refers to a class that the cluster lacks, so it stays Pending, and its class cannot be changed afterwards. It is an error if the name resembles a class in Git and every class is known. Otherwise it is a warning. In somebody's repository, only a name that resembles a class is reported.",
  fix: 'Correct the name, or add the class. List one that the cluster already has under `builtinClasses`.',
  cluster(cluster) {
    const names = [...cluster.storageClasses, ...undeclaredClasses(cluster)].map(({ name }) => name);
    return requestsOf(cluster).flatMap(({ subject, at, label, className }) => {
      if (className === '' || names.includes(className)) return [];
      const meant = nearest(className, names, className.length > 5 ? 2 : 1);
      if (!cluster.isComplete && meant === undefined) return [];
      // A name that resembles no known class may well belong to a class that is managed elsewhere.
      const isSure = meant !== undefined && holdsAllClasses(cluster);
      return {
        subject,
        at,
        severity: isSure ? 'error' : 'warning',
        message: `${label} names the class ${className}, which ${isSure ? 'the cluster lacks. The claim stays' : 'is not in Git. Unless something else makes it, the claim stays'} Pending.`,
        hint: meant
          ? `Did you mean ${meant}?`
          : `Add the class, or list it under builtinClasses.${names.length > 0 ? ` There are: ${listed(names)}.` : ''}`,
      };
    });
  },
});

export const noDefaultClass = defineRule('no-default-class', 'check', {
  severity: 'warning',
  why: "A claim sets no class, and Git shows no default. Unless the cluster brings one, or a volume without a class, the claim stays Pending until a default comes. Somebody's repository is not judged, as its default most often comes with the cluster.",
  fix: 'Name a class in the claim, or set `default: true` on one. Say in `builtinClasses` if the cluster brings a default.',
  cluster(cluster) {
    const { storageClasses, isComplete } = cluster;
    const hasBuiltin = undeclaredClasses(cluster).some((known) => known.default);
    if (!isComplete || hasBuiltin || storageClasses.some(({ isDefault }) => isDefault)) return [];
    return requestsOf(cluster)
      .filter(({ className }) => className === '')
      .map(({ subject, at, label }) => ({
        subject,
        at,
        message: `${label} names no class, and no class in Git is the default. Without one, the claim stays Pending.`,
        hint: 'Name a class, or make one the default.',
      }));
  },
});

export const unsupportedClaim = defineRule('unsupported-claim', 'check', {
  why: "A claim asks for an access mode or a volume mode that its class's driver lacks, so it stays Pending. In somebody's repository it is a warning.",
  fix: 'Use a mode that the finding lists, or a class of another driver.',
  cluster: (cluster) =>
    requestsOf(cluster).flatMap(({ subject, at, label, className, accessModes, volumeMode }) => {
      const storageClass = classNamed(className || undefined, cluster);
      const { driver, release } = storageClass ? driverBehind(storageClass, cluster) : {};
      const modes = storageClass && driver?.classes?.modes?.(storageClass, release?.installation);
      const offered = modes && getOwn(modes, volumeMode);
      const lacking = offered
        ? accessModes.filter((mode) => !offered.includes(mode))
        : [`the volume mode ${volumeMode}`];
      if (!storageClass || !modes || lacking.length === 0) return [];
      return {
        subject,
        at,
        severity: cluster.isComplete ? 'error' : 'warning',
        faults: lacking.map((mode) => [storageClass.name, mode]),
        message: `${label} asks for ${lacking.join(' and ')}, which ${storageClass.provisioner} lacks. The claim stays Pending.`,
        hint: `Use ${(offered ?? Object.keys(modes)).join(' or ')}, or another class than ${storageClass.name}.`,
      };
    }),
});
