import type { Application, Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { compareText, listAt, mapAt, mapsAt, textAt, textsAt, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/model/facts';
import * as read from '../../../core/read';
import type { Snapshot } from '../tree/snapshot';

/** One Kustomize source of an Application. */
export interface KustomizeJob {
  readonly snapshot: Snapshot;
  readonly folder: string;
  readonly source: Source;
  readonly application: Application;
  readonly facts: ClusterFacts;
  /** What the cluster serves beside the APIs of Kubernetes itself and those in `facts`. */
  readonly apiVersions: readonly string[];
}

const readOptions = read.shape({
  namePrefix: read.text,
  nameSuffix: read.text,
  namespace: read.text,
  images: read.texts,
  replicas: read.list(read.map),
  commonLabels: read.textMap,
  forceCommonLabels: read.flag,
  labelWithoutSelector: read.flag,
  labelIncludeTemplates: read.flag,
  commonAnnotations: read.textMap,
  forceCommonAnnotations: read.flag,
  commonAnnotationsEnvsubst: read.flag,
  patches: read.list(read.map),
  components: read.texts,
  ignoreMissingComponents: read.flag,
  kubeVersion: read.text,
  apiVersions: read.texts,
});

export const optionsOf = ({ source }: KustomizeJob): ReturnType<typeof readOptions> =>
  readOptions(source.written.kustomize);

/** From `[name=]image[:tag][@digest]`, where `*` keeps what the kustomization has. */
function toImage(text: string, present: readonly Data[]): Data {
  const [, key, image = '', newTag, digest] =
    /^(?:([^=]*)=)?((?:[^/@]*\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(text) ?? [];
  if (image === text)
    throw new InputError(
      `kustomize.images names ${image} without a new name, tag or digest.`,
      'Write it as name=image:tag.',
    );
  const name = key || image;
  const before = present.find((one) => one.name === name);
  const fields = Object.entries({ newName: key ? image : undefined, newTag, digest });
  return {
    name,
    ...Object.fromEntries(fields.map(([field, value]) => [field, value === '*' ? before?.[field] : value])),
  };
}

function replacedByName(present: readonly Data[], added: readonly Data[]): Data[] {
  const byName = new Map([...present, ...added].map((one) => [textAt(one, 'name') ?? '', one]));
  return [...byName].sort(([a], [b]) => compareText(a, b)).map(([, one]) => one);
}

function withPairs(
  present: Data,
  added: Data,
  force: 'forceCommonLabels' | 'forceCommonAnnotations',
  job: KustomizeJob,
): Data {
  const taken = Object.keys(added).find((key) => Object.hasOwn(present, key));
  if (taken === undefined || optionsOf(job)[force]) return { ...present, ...added };
  throw new InputError(
    `Both the Application and its kustomization set ${taken}.`,
    `Remove one of them, or set kustomize.${force}.`,
  );
}

function labelFields(kustomization: Data, added: Data, job: KustomizeJob): Data {
  const { labelWithoutSelector, labelIncludeTemplates: includeTemplates } = optionsOf(job);
  if (includeTemplates && !labelWithoutSelector)
    throw new InputError('kustomize.labelIncludeTemplates needs labelWithoutSelector.', 'Set both.');
  if (!labelWithoutSelector)
    return { commonLabels: withPairs(mapAt(kustomization, 'commonLabels'), added, 'forceCommonLabels', job) };
  const labels = mapsAt(kustomization, 'labels');
  const alike = labels.find(
    (label) => !label.includeSelectors && Boolean(label.includeTemplates) === includeTemplates,
  );
  const pairs = withPairs(mapAt(alike, 'pairs'), added, 'forceCommonLabels', job);
  return {
    labels: alike
      ? labels.with(labels.indexOf(alike), { ...alike, pairs })
      : [...labels, { pairs, includeTemplates }],
  };
}

/** What Argo CD does with `kustomize edit`, which `kubectl kustomize` lacks. Throws an InputError. */
export function withOptions(kustomization: Data, job: KustomizeJob, exists: (name: string) => boolean): Data {
  const options = optionsOf(job);
  const expanded = (pairs: Readonly<Record<string, string>>): Data =>
    Object.fromEntries(
      Object.entries(pairs).map(([key, value]) => [key, withVariables(value, job.application, job.source)]),
    );
  const edited = { ...kustomization };
  for (const key of ['namePrefix', 'nameSuffix', 'namespace'] as const)
    if (options[key]) edited[key] = options[key];
  if (options.images.length > 0) {
    const present = mapsAt(edited, 'images');
    edited.images = replacedByName(
      present,
      options.images.map((image) => toImage(withVariables(image, job.application, job.source), present)),
    );
  }
  if (options.replicas.length > 0) {
    const added = options.replicas.map(({ name, count }) => ({ name, count: Number(count) }));
    edited.replicas = replacedByName(mapsAt(edited, 'replicas'), added);
  }
  if (Object.keys(options.commonLabels).length > 0)
    Object.assign(edited, labelFields(edited, expanded(options.commonLabels), job));
  if (Object.keys(options.commonAnnotations).length > 0) {
    const added = options.commonAnnotationsEnvsubst
      ? expanded(options.commonAnnotations)
      : options.commonAnnotations;
    edited.commonAnnotations = withPairs(
      mapAt(edited, 'commonAnnotations'),
      added,
      'forceCommonAnnotations',
      job,
    );
  }
  if (options.patches.length > 0) edited.patches = [...listAt(edited, 'patches'), ...options.patches];
  const components = options.components.filter(
    (component) => !options.ignoreMissingComponents || exists(component),
  );
  if (components.length > 0)
    edited.components = [...new Set([...textsAt(edited, 'components'), ...components])];
  return edited;
}
