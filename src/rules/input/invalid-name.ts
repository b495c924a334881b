import type { Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';
import { isSnapshotClass, isStorageClass, type Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { mayBeSecret } from '../../../core/secrets';
import { isBefore } from '../../../core/versions';

type Name = [text: string, form: keyof typeof NAME_FORMS, what: string, at: Path];

const NAMED_KINDS = ['Application', 'AppProject', 'StorageClass', 'VolumeSnapshotClass'];

function* namesInObject(resource: Resource, { facts }: Cluster): Generator<Name> {
  const { kind, name, target, component } = resource;
  const { namespace, labels, annotations } = resource.object.metadata;
  const what = `the name of ${kind.startsWith('A') ? 'an' : 'a'} ${kind}`;
  const isTracked = kind === 'Application' && isBefore(facts.argocd.version, '3.0');
  if (kind === 'Namespace') yield [name, 'namespace', what, []];
  // A component's project has the name of its Application, and one finding is enough.
  if (NAMED_KINDS.includes(kind) && !(kind === 'AppProject' && component))
    yield [name, isTracked ? 'trackedApplication' : 'object', what, []];
  if (target === 'Application/storage-root' && namespace)
    yield [namespace, 'namespace', 'a namespace', ['namespace']];
  for (const [key, value] of Object.entries(read.textMap(labels))) {
    yield [key, 'labelKey', 'the key of a label', ['labels', key]];
    yield [value, 'labelValue', `the value of the label ${key}`, ['labels', key]];
  }
  for (const key of Object.keys(read.map(annotations)))
    yield [key, 'anyCaseKey', 'the key of an annotation', ['annotations', key]];
  if ((isStorageClass(resource) || isSnapshotClass(resource)) && resource.provisioner)
    yield [resource.provisioner, 'anyCaseKey', 'a provisioner', ['provisioner']];
  for (const [index, term] of isStorageClass(resource) ? resource.allowedTopologies.entries() : [])
    for (const { key } of term.matchLabelExpressions)
      yield [key, 'labelKey', 'a node label', ['allowedTopologies', index]];
}

/** Without those that an object has too, and is reported for. */
function* namesInRelease(
  { releaseName, namespace, application }: Release,
  { written }: Cluster,
): Generator<Name> {
  if (releaseName !== application.name || NAME_FORMS.object.test(releaseName))
    yield [releaseName, 'release', 'the name of a Helm release', ['releaseName']];
  if (namespace && !written.some(({ kind, name }) => kind === 'Namespace' && name === namespace))
    yield [namespace, 'namespace', 'a namespace', ['namespace']];
}

function invalid(subject: Subject, names: Iterable<Name>): Observation[] {
  return [...names]
    .filter(([text, form]) => !NAME_FORMS[form].test(text))
    .map(([text, form, what, at]) => {
      const shown = mayBeSecret(text) || text.length > 300 ? 'This' : JSON.stringify(text);
      return {
        subject,
        at,
        message: `${shown} cannot be ${what}.`,
        hint: `Use ${NAME_FORMS[form].allowed}.`,
      };
    });
}

export const invalidName: Rule = {
  id: 'invalid-name',
  stage: 'input',
  severity: 'error',
  why: 'Kubernetes, Helm or Argo CD would refuse the name or label, or Stowage reserves it (`default`, `storage-*`).',
  fix: 'Rename it. Most names take lower-case letters, digits and hyphens.',
  cluster: (cluster) => [
    ...cluster.written.flatMap((resource) => invalid(resource, namesInObject(resource, cluster))),
    ...cluster.releases.flatMap((release) => invalid(release, namesInRelease(release, cluster))),
  ],
};
