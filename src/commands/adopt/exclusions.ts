import { join } from 'node:path';
import { driverOf } from '../../../charts/drivers/lookup';
import { canonical, formatPath, mapAt, mapsAt, mergeValues, textAt, valueAt } from '../../../core/data';
import { differences } from '../../../core/differences';
import { finding, type Finding, type Subject } from '../../../core/finding';
import { annotationOf } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/model/release';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isChartTemplate } from '../../load/manifests/read';
import { literalSecret, secretsInRelease, secretsInSettings } from '../../rules/input/literal-secret';
import { userMetadata } from './effective-form';
import { cannotAdopt, leave, report } from './findings';
import { isGenerated, tracks, type Input } from './input';
import { clusterKey, isReserved, isTemplate, type Placement } from './placement';

/* The checks that exclude an object from adoption before any draft is written. Each returns a finding, or nothing. */

/** From this size on, a template prints a number from a values file as 1e+06, but a number from a parameter in full. */
const MILLION = 1_000_000;

/** The labels and annotations that controllers put on the classes that they reconcile. */
const CONTROLLER_MARKS =
  /^(addonmanager\.kubernetes\.io\/mode|objectset\.rio\.cattle\.io\/|longhorn\.io\/last-applied-configmap|k0s\.k0sproject\.io\/stack)/;
const CLASS_VALUES = { StorageClass: 'storageClass', VolumeSnapshotClass: 'volumeSnapshotClass' };

const HINTS = {
  split: 'Give the other sources an Application of their own, and adopt again.',
  render: 'Render it and pipe the result in.',
  destination: 'Set the cluster and the namespace that it runs in, and adopt again.',
  checkout: 'Run adopt on a checkout that has its values files, or move the values inline.',
  inline: "Copy that file's values into the Application, and adopt again.",
  forceString: 'Give it forceString: true, or move it to the values, and adopt again.',
  orphan: 'Delete the set with --cascade=orphan, and adopt its Applications from the cluster.',
  rename: 'Rename the Application with helm.releaseName kept, and adopt again.',
  inChart: 'Leave it there: switching it off in the chart would prune it.',
  oneOwner: 'Leave it there: two owners would undo each other.',
};

function checkValues(release: Release): Finding | undefined {
  const { uncheckedReason: reason, chartValueFiles, integerParameters, values, source } = release;
  const refuse = cannotAdopt.bind(undefined, release);
  if (reason !== undefined)
    return refuse(`has values that are not known. ${withoutUrlCredentials(reason)}`, HINTS.checkout);
  // Helm reads the chart's values.yaml whether the Application lists it or not.
  const file = chartValueFiles.find((name, index) => index > 0 || !/^(\.\/)?values\.yaml$/.test(name));
  if (file !== undefined)
    return refuse(`takes ${file} from its chart, and a component has only inline values.`, HINTS.inline);
  const parameters = mapsAt(source.written, 'helm.parameters');
  const filled = parameters.find(({ value }) => /\$[{\w]/.test(String(value).replaceAll('$$', '')));
  if (filled)
    return refuse(`has a variable in the parameter ${String(filled.name)}, which Argo CD fills in.`);
  const large = integerParameters.find(({ path }) => Math.abs(Number(valueAt(values, path))) >= MILLION);
  if (large)
    return refuse(`sets ${large.name} to an integer that a value may print like 1e+06.`, HINTS.forceString);
  const unsupported = ['kubeVersion', 'apiVersions', 'fileParameters'] as const;
  const field = unsupported.find((key) => source.helm[key].length > 0);
  return field && refuse(`sets helm.${field}, which changes the render. A component has no such setting.`);
}

/** Finds a field such as `prune: "true"`, which is parsed as another value than was meant. */
function mistypedSyncField({ object, automated, retry }: ApplicationResource): string | undefined {
  const unquoted = (value: unknown): string => canonical(value).replaceAll('"', '');
  const mistyped = differences({}, { automated, retry }).find(({ path, after: parsed }) => {
    const written = valueAt(object, ['spec', 'syncPolicy', ...path]) ?? '';
    return written !== '' && unquoted(written) !== unquoted(parsed);
  });
  return mistyped && `syncPolicy.${formatPath(mistyped.path)}`;
}

function checkSpec({ application, address, revision, namespace }: Release): Finding | undefined {
  const { name, sources, destination, destinationNamespace } = application;
  const refuse = cannotAdopt.bind(undefined, application);
  // A source with only a `ref` provides values files, and deploys nothing.
  const deploying = sources.filter(({ ref, path, chart }) => !ref || path || chart).length;
  const effect = 'A component has only one source, so the objects of the other sources would be pruned.';
  if (deploying > 1) return refuse(`deploys ${deploying} sources. ${effect}`, HINTS.split);
  if ([name, address.repo, revision, destinationNamespace, clusterKey(destination)].some(isTemplate))
    return refuse('is a template.', HINTS.render);
  if (clusterKey(destination) === '' || destinationNamespace === '')
    return refuse('lacks the cluster or the namespace of its destination.', HINTS.destination);
  if (namespace !== destinationNamespace)
    return refuse('has a second namespace in helm.namespace, and a component has only one namespace.');
  const field = mistypedSyncField(application);
  return field ? refuse(`has a ${field} of the wrong type.`, 'Correct it, and adopt again.') : undefined;
}

export function checkSet(set: Resource, { loaded }: Input): Finding {
  const node = loaded.nodes.find(({ resource }) => resource.target === set.target);
  const reason = node?.uncheckedInputs.find(({ isOnlyListed }) => !isOnlyListed)?.reason;
  if (node && reason === undefined)
    return leave(set, 'makes Applications. Only the Applications with a driver are adopted.');
  const predicate = `makes Applications. Only Argo CD can tell which. ${reason ?? ''}`;
  return cannotAdopt(set, predicate.trim(), HINTS.orphan);
}

export function checkApplication(resource: Resource, input: Input): Finding | undefined {
  const owners = mapsAt(resource.object.metadata, 'ownerReferences');
  const set = owners.find(({ kind }) => kind === 'ApplicationSet');
  if (set)
    return cannotAdopt(resource, `is kept as it is by ApplicationSet ${textAt(set, 'name')}.`, HINTS.orphan);
  const release = input.releaseOf(resource);
  if (release === undefined) return leave(resource, 'refers to no Helm chart, and a component is one chart.');
  const isChild = (other: Resource): boolean =>
    other.target !== resource.target && input.syncs(resource, other);
  const isParent =
    release.chartName === 'argocd-apps' || input.loaded.nodes.some((node) => isChild(node.resource));
  const asParent = isParent ? leave(resource, 'is an app of apps: its chart makes Applications.') : undefined;
  return checkSpec(release) ?? checkValues(release) ?? asParent;
}

/** Says why an Application cannot keep its name and namespace among the others of its cluster. */
export function checkName(resource: Resource, { namespace, namePrefix }: Placement): Finding | undefined {
  const refuse = cannotAdopt.bind(undefined, resource);
  const actual = resource.object.metadata.namespace || namespace;
  if (actual !== namespace)
    return refuse(`is in ${actual}, and the Applications of one cluster are all in ${namespace}.`);
  if (!resource.name.startsWith(namePrefix))
    return refuse(`lacks the cluster's prefix ${namePrefix}, so it would be renamed.`);
  if (!isReserved(resource.name.slice(namePrefix.length))) return undefined;
  return refuse('has a reserved name: no component can be named default, storage-* or x-*.', HINTS.rename);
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
  return leave(subject, `is made by the chart of ${release.target}.`, HINTS.inChart);
}

/** Says why a class, namespace or project stays with the chart or controller that creates it. */
export function checkOwner(resource: Resource, releases: Release[], input: Input): Finding | undefined {
  if (isApplication(resource) || isGenerated(resource)) return undefined;
  const { object, target } = resource;
  const maker = releases.find(
    (release) => chartClasses(release).includes(target) || tracks(release.application, resource),
  );
  if (maker) return madeByChart(resource, maker);
  // A wrapper chart often holds its classes as templates with nothing to fill in.
  const path = input.pathOf(resource);
  if (path !== undefined && isChartTemplate(join(input.loaded.checkout.top, path)))
    return leave(resource, 'is a template of a chart.', HINTS.inChart);
  const helmRelease = annotationOf(object, 'meta.helm.sh/release-name');
  if (helmRelease !== undefined)
    return leave(resource, `is made by the Helm release ${helmRelease}.`, HINTS.inChart);
  const labels = mapAt(object.metadata, 'labels');
  if (labels['app.kubernetes.io/managed-by'] === 'Helm' || 'helm.sh/chart' in labels)
    return leave(resource, 'is made by a chart, as its labels say.', HINTS.inChart);
  const keys = Object.keys({ ...labels, ...mapAt(object.metadata, 'annotations') });
  const mark =
    textAt(object.metadata, 'ownerReferences.0.kind') ?? keys.find((key) => CONTROLLER_MARKS.test(key));
  return mark ? leave(resource, `is kept by a controller (${mark}).`, HINTS.oneOwner) : undefined;
}

export function checkClass(resource: Resource, { facts }: Input): Finding | undefined {
  const { kind, name, object } = resource;
  if (kind === 'StorageClass' && facts.builtinClasses.some((builtin) => builtin.name === name))
    return leave(resource, 'is managed by the distribution.', HINTS.oneOwner);
  if (kind === 'StorageClass' && name.startsWith('x-'))
    return cannotAdopt(resource, 'has a name that starts with x-, and a cluster file ignores such keys.');
  const parameters = mapAt(object, 'parameters');
  const key = Object.keys(parameters).find((parameter) => typeof (parameters[parameter] ?? '') !== 'string');
  if (key === undefined) return undefined;
  const message = `The parameter ${key} is not a string, so the API server refuses the class.`;
  const hint = 'Quote it, and adopt again.';
  return report('not-adopted', resource, { at: ['parameters', key], message, hint });
}

export function checkSecrets(resource: Resource, release?: Release): Finding[] {
  // The last applied configuration is not adopted, so what it holds does not count.
  const object = { ...resource.object, metadata: { name: resource.name, ...userMetadata(resource.object) } };
  const secrets = [
    ...(release ? secretsInRelease(release) : []),
    ...secretsInSettings({ ...resource, object }),
  ];
  const effect = `The ${resource.kind} is not adopted.`;
  return secrets.map((secret) =>
    finding(literalSecret, secret.subject, { ...secret, message: `${secret.message} ${effect}` }),
  );
}
