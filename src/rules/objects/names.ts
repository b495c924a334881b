import type { Cluster } from '../../../core/cluster';
import { groupBy, mapAt, mapsAt, textAt, type Path } from '../../../core/data';
import type { Finding, Subject } from '../../../core/finding';
import { groupKindOf } from '../../../core/kubernetes/object';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Resource } from '../../../core/resource';
import { mayBeSecret } from '../../../core/secrets';
import { isBefore } from '../../../core/versions';
import { legacyFinding } from '../legacy';

interface Form {
  readonly test: (name: string) => boolean;
  readonly allowed: string;
}

const SUBDOMAIN_SOURCE = '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
const WORD_SOURCE = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';

function form(source: string, length: number, allowed: string, flags?: string): Form {
  const pattern = new RegExp(`^${source}$`, flags);
  return { test: (name) => name.length <= length && pattern.test(name), allowed };
}

const subdomain = (length: number): Form =>
  form(
    SUBDOMAIN_SOURCE,
    length,
    `up to ${length} lower-case letters, digits, dots and hyphens, with a letter or digit at each end`,
  );
const qualified = (flags?: string): Form =>
  form(
    `(${SUBDOMAIN_SOURCE}/)?${WORD_SOURCE}`,
    317,
    'an optional domain and a slash, then up to 63 letters, digits, dots, hyphens and underscores',
    flags,
  );

const OBJECT = subdomain(253);
const RELEASE = subdomain(53);
/** Before 3.0, Argo CD tracks objects with a label that holds the Application's name. */
const TRACKED = subdomain(63);
const NAMESPACE = form(
  '[a-z0-9]([-a-z0-9]*[a-z0-9])?',
  63,
  'up to 63 lower-case letters, digits and hyphens, with a letter or digit at each end',
);
const LABEL_KEY = qualified();
const ANY_CASE_KEY = qualified('i');
const LABEL_VALUE = form(
  `(${WORD_SOURCE})?`,
  63,
  'up to 63 letters, digits, dots, hyphens and underscores. Other text belongs in an annotation',
);

const NAMED_KINDS = ['Application', 'AppProject', 'StorageClass', 'VolumeSnapshotClass'];
const MAX_ANNOTATION_BYTES = 262_144;

function check(subject: Subject, at: Path, what: string, name: string, { test, allowed }: Form): Finding[] {
  if (test(name)) return [];
  const shown = mayBeSecret(name) || name.length > 300 ? 'This' : JSON.stringify(name);
  return [
    legacyFinding('invalid-name', subject, {
      at,
      message: `${shown} cannot be ${what}.`,
      hint: `Use ${allowed}.`,
    }),
  ];
}

function nameFindings(resource: Resource, argocdVersion: string): Finding[] {
  const { object, component } = resource;
  const { name, namespace } = object.metadata;
  const named = (nameForm: Form): Finding[] =>
    check(resource, [], `the name of a ${object.kind}`.replace(' a A', ' an A'), name, nameForm);
  if (object.kind === 'Namespace') return named(NAMESPACE);
  // A component's project has the name of its Application, and one finding is enough.
  if (!NAMED_KINDS.includes(object.kind) || (object.kind === 'AppProject' && component)) return [];
  const isTracked = object.kind === 'Application' && isBefore(argocdVersion, '3.0');
  const isRoot = resource.target === 'Application/storage-root';
  return [
    ...named(isTracked ? TRACKED : OBJECT),
    ...(isRoot && namespace ? check(resource, ['namespace'], 'a namespace', namespace, NAMESPACE) : []),
  ];
}

function metadataFindings(resource: Resource): Finding[] {
  const { object } = resource;
  const annotations = mapAt(object, 'metadata.annotations');
  const findings = [
    ...Object.entries(mapAt(object, 'metadata.labels')).flatMap(([key, value]) => [
      ...check(resource, ['labels', key], 'the key of a label', key, LABEL_KEY),
      ...check(
        resource,
        ['labels', key],
        `the value of the label ${key}`,
        String((value as string | null) ?? ''),
        LABEL_VALUE,
      ),
    ]),
    ...Object.keys(annotations).flatMap((key) =>
      check(resource, ['annotations', key], 'the key of an annotation', key, ANY_CASE_KEY),
    ),
  ];
  if (Buffer.byteLength(Object.entries(annotations).flat().join('')) > MAX_ANNOTATION_BYTES) {
    const message = `An object takes at most ${MAX_ANNOTATION_BYTES} bytes of annotations.`;
    findings.push(
      legacyFinding('invalid-value', resource, { at: ['annotations'], message, hint: 'Shorten them.' }),
    );
  }
  return findings;
}

function classFindings(resource: Resource): Finding[] {
  const { object } = resource;
  if (object.kind !== 'StorageClass' && object.kind !== 'VolumeSnapshotClass') return [];
  const provisioner = provisionerOf(object);
  if (provisioner === '') {
    const hint = "Set provisioner to the driver's name, on the class or on its component.";
    return [legacyFinding('invalid-value', resource, { message: 'The class has no provisioner.', hint })];
  }
  const topologyFindings = mapsAt(object, 'allowedTopologies').flatMap((term, index) => {
    const at = ['allowedTopologies', index];
    const keys = mapsAt(term, 'matchLabelExpressions').map((expression) => textAt(expression, 'key') ?? '');
    const twice = { at, message: 'A topology term names one node label twice.', hint: 'Join their values.' };
    return [
      ...keys.flatMap((key) => check(resource, at, 'a node label', key, LABEL_KEY)),
      ...(new Set(keys).size < keys.length ? [legacyFinding('invalid-value', resource, twice)] : []),
    ];
  });
  return [
    ...check(resource, ['provisioner'], 'a provisioner', provisioner, ANY_CASE_KEY),
    ...topologyFindings,
  ];
}

export function invalidNames({ resources, releases, facts }: Cluster): Finding[] {
  const hasObject = (namespace: string): boolean =>
    resources.some(({ target }) => target === `Namespace/${namespace}`);
  return [
    ...resources.flatMap((one) => [
      ...nameFindings(one, facts.argocd.version),
      ...metadataFindings(one),
      ...classFindings(one),
    ]),
    ...releases.flatMap((release) => {
      const { releaseName, namespace, application } = release;
      const isReported = releaseName === application.object.metadata.name && !OBJECT.test(releaseName);
      return [
        ...(isReported
          ? []
          : check(release, ['releaseName'], 'the name of a Helm release', releaseName, RELEASE)),
        ...(namespace === '' || hasObject(namespace)
          ? []
          : check(release, ['namespace'], 'a namespace', namespace, NAMESPACE)),
      ];
    }),
  ];
}

function twins<T extends Subject>(
  items: readonly T[],
  identify: (item: T) => string,
  what: (item: T) => string,
): Finding[] {
  return [...groupBy(items, identify).values()].flatMap(([first, ...others]) =>
    others.map((twin) => {
      const { file, line } = first.locate([]);
      const message = `${what(twin)} is declared twice. The other is at ${file}${line ? `:${line}` : ''}.`;
      return legacyFinding('duplicate-name', twin, { message, hint: 'Rename or remove one of the two.' });
    }),
  );
}

export function duplicateNames({ resources, releases }: Cluster): Finding[] {
  const identify = ({ object }: Resource): string =>
    [groupKindOf(object).group, object.kind, object.metadata.namespace, object.metadata.name].join('/');
  return [
    ...twins(resources, identify, ({ target }) => target),
    ...twins(
      releases.filter(({ application }) => application.component),
      ({ namespace, releaseName }) => `${namespace}/${releaseName}`,
      ({ namespace, releaseName }) => `The release ${releaseName} in ${namespace}`,
    ),
  ];
}
