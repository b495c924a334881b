import { join } from 'node:path';
import { driverOf } from '../../../charts/drivers/lookup';
import {
  canonical,
  forEachScalar,
  formatPath,
  mapAt,
  mapsAt,
  mergeValues,
  textAt,
  valueAt,
} from '../../../core/data';
import { finding, type Finding, type Subject } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import { annotationOf } from '../../../core/kubernetes/object';
import { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import type { Release } from '../../../core/model/release';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isChartTemplate } from '../../load/sources/roots';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import { literalSecret } from '../../rules/input/literal-secret';
import { clusterKey, isReserved, isTemplate, type Placement } from './cluster-facts';
import { isGenerated, tracks, type Input } from './input';
import { cannotAdopt, leave } from './left-behind';
import { userMetadata } from './metadata';
import type { AdoptOptions } from './options';

/* Reasons to leave an object behind that show before any draft is made. */

/** From here on, a template prints a number from a values file as 1e+06, and one from a parameter in full. */
const EXPONENT_FORM = 1_000_000;

/** Marks that controllers leave on the classes that they keep in shape. */
const CONTROLLER_MARKS =
  /^(addonmanager\.kubernetes\.io\/mode|objectset\.rio\.cattle\.io\/|longhorn\.io\/last-applied-configmap|k0s\.k0sproject\.io\/stack)/;
const CLASS_VALUES = { StorageClass: 'storageClass', VolumeSnapshotClass: 'volumeSnapshotClass' };
const STAYS_IN_CHART = 'Leave it there: switching it off in the chart would prune it.';
const ONE_OWNER = 'Leave it there: two owners would undo each other.';

export function flagObjection(resource: Resource, { only, skip = [] }: AdoptOptions): Finding | undefined {
  const { kind, name, target } = resource;
  if (skip.some((glob) => matchesGlob(glob, target))) return leave(resource, 'is named by --skip.');
  const isUnwanted = kind.startsWith('Application') && only?.every((glob) => !matchesGlob(glob, name));
  return isUnwanted ? leave(resource, 'is not named by --only.') : undefined;
}

function valuesObjection(release: Release): Finding | undefined {
  const { uncheckedReason, chartValueFiles, integerParameters, values, source } = release;
  if (uncheckedReason !== undefined) {
    const hint = 'Run adopt on a checkout that has its values files, or move the values inline.';
    return cannotAdopt(
      release,
      `has values that are not known. ${withoutUrlCredentials(uncheckedReason)}`,
      hint,
    );
  }
  // The chart's values.yaml counts whether it is named or not.
  const file = chartValueFiles.find((name, index) => index > 0 || !/^(\.\/)?values\.yaml$/.test(name));
  if (file !== undefined) {
    const hint = "Copy that file's values into the Application, and adopt again.";
    return cannotAdopt(
      release,
      `takes ${file} from its chart, and a component has only inline values.`,
      hint,
    );
  }
  const filled = mapsAt(source.written, 'helm.parameters').find(({ value }) =>
    /\$[{\w]/.test(String(value).replaceAll('$$', '')),
  );
  if (filled !== undefined)
    return cannotAdopt(
      release,
      `has a variable in the parameter ${String(filled.name)}, which Argo CD fills in.`,
    );
  const large = integerParameters.find(
    (integerParameter) => Math.abs(Number(valueAt(values, integerParameter.path))) >= EXPONENT_FORM,
  );
  if (large !== undefined) {
    const hint = 'Give it forceString: true, or move it to the values, and adopt again.';
    return cannotAdopt(release, `sets ${large.name} to an integer that a value may print like 1e+06.`, hint);
  }
  const field = (['kubeVersion', 'apiVersions', 'fileParameters'] as const).find(
    (key) => source.helm[key].length > 0,
  );
  return field && cannotAdopt(release, `sets helm.${field}, which changes the render and no component has.`);
}

/** A field such as `prune: "true"`, which the typed Application would read as another value than was meant. */
function mistypedSyncField({ object, automated, retry }: ApplicationResource): string | undefined {
  const unquoted = (value: unknown): string => canonical(value).replaceAll('"', '');
  let field: string | undefined;
  forEachScalar({ automated, retry }, (typed, path) => {
    const written = valueAt(object, ['spec', 'syncPolicy', ...path]) ?? '';
    if (written !== '' && typed !== undefined && unquoted(written) !== unquoted(typed))
      field ??= `syncPolicy.${formatPath(path)}`;
  });
  return field;
}

function shapeObjection({ application, address, revision, namespace }: Release): Finding | undefined {
  const { name, sources, destination, destinationNamespace } = application;
  // A source with only a `ref` lends values files, and deploys nothing.
  const deploying = sources.filter(({ ref, path, chart }) => !ref || path || chart).length;
  if (deploying > 1) {
    const hint = 'Give the other sources an Application of their own, and adopt again.';
    const effect = 'A component has one, so the objects of the others would be pruned.';
    return cannotAdopt(application, `deploys ${deploying} sources. ${effect}`, hint);
  }
  if ([name, address.repo, revision, destinationNamespace, clusterKey(destination)].some(isTemplate))
    return cannotAdopt(application, 'is a template.', 'Render it and pipe the result in.');
  if (clusterKey(destination) === '' || destinationNamespace === '') {
    const hint = 'Name those that it runs in, and adopt again.';
    return cannotAdopt(application, 'lacks the cluster or the namespace of its destination.', hint);
  }
  if (namespace !== destinationNamespace)
    return cannotAdopt(application, 'has a second namespace in helm.namespace, and a component has one.');
  const field = mistypedSyncField(application);
  if (field === undefined) return undefined;
  return cannotAdopt(application, `has a ${field} of the wrong type.`, 'Correct it, and adopt again.');
}

/** Why no component can stand for an Application or ApplicationSet. */
export function applicationObjection(resource: Resource, input: Input): Finding | undefined {
  const orphan = 'Delete the set with --cascade=orphan, and adopt its Applications from the cluster.';
  if (resource.kind === 'ApplicationSet') {
    const branch = input.loaded.nodes.find((node) => node.resource.target === resource.target);
    const gap = branch?.uncheckedInputs.find(({ isOnlyListed }) => !isOnlyListed)?.reason;
    return branch && gap === undefined
      ? leave(resource, 'makes Applications, of which those with a driver are adopted.')
      : cannotAdopt(resource, `makes Applications. Only Argo CD can tell which. ${gap ?? ''}`.trim(), orphan);
  }
  if (!isApplication(resource)) return undefined;
  const owners = mapsAt(resource.object.metadata, 'ownerReferences');
  const set = owners.find(({ kind }) => kind === 'ApplicationSet');
  if (set) return cannotAdopt(resource, `is kept as it is by ApplicationSet ${textAt(set, 'name')}.`, orphan);
  const release = input.releaseOf(resource);
  if (release === undefined) return leave(resource, 'names no Helm chart, and a component is one chart.');
  const hasChildren = input.loaded.nodes.some(
    ({ resource: child }) => child.target !== resource.target && input.syncs(resource, child),
  );
  const isParent = release.chartName === 'argocd-apps' || hasChildren;
  const asParent = isParent ? leave(resource, 'is an app of apps: its chart makes Applications.') : undefined;
  return shapeObjection(release) ?? valuesObjection(release) ?? asParent;
}

/** Why an Application cannot keep its name and namespace among the others of its cluster. */
export function namingObjection(
  resource: Resource,
  { namespace, namePrefix }: Placement,
): Finding | undefined {
  const home = resource.object.metadata.namespace || namespace;
  if (home !== namespace)
    return cannotAdopt(
      resource,
      `is in ${home}, and the Applications of one cluster are all in ${namespace}.`,
    );
  if (!resource.name.startsWith(namePrefix))
    return cannotAdopt(resource, `lacks the cluster's prefix ${namePrefix}, so it would be renamed.`);
  if (!isReserved(resource.name.slice(namePrefix.length))) return undefined;
  const hint = 'Rename the Application with helm.releaseName kept, and adopt again.';
  return cannotAdopt(
    resource,
    'has a reserved name: no component can be named default, storage-* or x-*.',
    hint,
  );
}

/** The classes that a release's values ask for, as `Kind/name`. Most charts use the same keys for that. */
export function chartClasses(release: Release): string[] {
  const values = mergeValues(driverOf(release)?.chart?.defaults ?? {}, release.installation.values);
  return Object.entries(CLASS_VALUES).flatMap(([kind, key]) =>
    [mapAt(values, key), ...mapsAt(values, `${key}es`)].flatMap(({ name, create, enabled }) =>
      typeof name === 'string' && create !== false && enabled !== false ? `${kind}/${name}` : [],
    ),
  );
}

export function madeByChart(subject: Subject, release: Release): Finding {
  return leave(subject, `is made by the chart of ${release.target}.`, STAYS_IN_CHART);
}

/** Why a class, namespace or project stays with the chart or controller that makes it. */
export function ownerObjection(resource: Resource, releases: Release[], input: Input): Finding | undefined {
  if (isApplication(resource) || isGenerated(resource)) return undefined;
  const { object, target } = resource;
  const release = releases.find(
    (it) => chartClasses(it).includes(target) || tracks(it.application, resource),
  );
  if (release) return madeByChart(resource, release);
  // A wrapper chart often holds its classes as templates with nothing to fill in.

  const { checkout } = input.loaded;
  const path = input.pathOf(resource);
  if (path !== undefined && isChartTemplate(join(checkout.top, path)))
    return leave(resource, 'is a template of a chart.', STAYS_IN_CHART);
  const [labels, annotations] = [mapAt(object.metadata, 'labels'), mapAt(object.metadata, 'annotations')];
  const helmRelease = annotationOf(object, 'meta.helm.sh/release-name');
  if (helmRelease !== undefined)
    return leave(resource, `is made by the Helm release ${helmRelease}.`, STAYS_IN_CHART);
  if (labels['app.kubernetes.io/managed-by'] === 'Helm' || 'helm.sh/chart' in labels)
    return leave(resource, 'is made by a chart, as its labels say.', STAYS_IN_CHART);
  const mark =
    textAt(object.metadata, 'ownerReferences.0.kind') ??
    Object.keys({ ...labels, ...annotations }).find((key) => CONTROLLER_MARKS.test(key));
  return mark === undefined ? undefined : leave(resource, `is kept by a controller (${mark}).`, ONE_OWNER);
}

export function classObjection(resource: Resource, facts: ClusterFacts): Finding | undefined {
  const { kind, name, object } = resource;
  if (kind === 'StorageClass' && facts.builtinClasses.some((builtin) => builtin.name === name))
    return leave(resource, 'is managed by the distribution.', ONE_OWNER);
  if (kind === 'StorageClass' && name.startsWith('x-'))
    return cannotAdopt(resource, 'has a name that starts with x-, and a cluster file ignores such keys.');
  const parameters = mapAt(object, 'parameters');
  const key = Object.keys(parameters).find((one) => typeof (parameters[one] ?? '') !== 'string');
  if (key === undefined) return undefined;
  const message = `The parameter ${key} is not a string, so the API server refuses the class.`;
  const hint = 'Quote it, and adopt again.';
  return finding(ADOPT_RULES['not-adopted'], resource, { at: ['parameters', key], message, hint });
}

export function secretObjections(resource: Resource, input: Input, facts: ClusterFacts): Finding[] {
  // The last applied configuration is not adopted, so what it holds does not count.
  const object = { ...resource.object, metadata: { name: resource.name, ...userMetadata(resource.object) } };
  const releases = [input.releaseOf(resource) ?? []].flat();
  const found = literalSecret.cluster?.(
    new Cluster({ facts, isComplete: false, written: [{ ...resource, object }], releases }),
  );
  const note = `The ${resource.kind} is not adopted.`;
  return (found ?? []).flatMap((observation) =>
    'subject' in observation
      ? finding(literalSecret, observation.subject, {
          ...observation,
          message: `${observation.message} ${note}`,
        })
      : [],
  );
}
