import type { Application, Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import {
  compareText,
  listAt,
  mapAt,
  mapsAt,
  mapValues,
  textAt,
  textsAt,
  type Data,
} from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { ClusterFacts } from '../../../core/model/facts';
import * as read from '../../../core/read';
import type { Snapshot } from '../tree/snapshot';

export interface KustomizeJob {
  readonly snapshot: Snapshot;
  readonly folder: string;
  readonly source: Source;
  readonly application: Application;
  readonly facts: ClusterFacts;
  /** Builds as Kustomize does before 5.8, where a kustomization's namespace also moves the objects of its charts. */
  readonly overridesChartNamespaces?: boolean;
  /** The files under review, if a Git URL and a ref lead to them. */
  readonly reviewedFiles?: (url: string, ref: string) => Snapshot | undefined;
}

const readOptions = read.shape({
  version: read.text,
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

type Options = ReturnType<typeof readOptions>;

export const optionsOf = ({ source }: KustomizeJob): Options => readOptions(source.written.kustomize);

/** An entry of `images`, from `[name=]image[:tag][@digest]`. A `*` keeps what the kustomization has. */
function toImage(text: string, present: readonly Data[]): Data {
  const [, oldName, image = '', newTag, digest] =
    /^(?:([^=]*)=)?((?:[^/@]*\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(text) ?? [];
  const isOnlyName = image === text;
  if (isOnlyName)
    throw new InputError(
      `kustomize.images lists ${image} without a new name, tag or digest.`,
      'Write it as name=image:tag.',
    );
  const name = oldName || image;
  const before = present.find((entry) => entry.name === name);
  const fields = { newName: oldName ? image : undefined, newTag, digest };
  return { name, ...mapValues(fields, (value, field) => (value === '*' ? before?.[field] : value)) };
}

function mergeAndSortByName(present: readonly Data[], added: readonly Data[]): Data[] {
  const byName = new Map([...present, ...added].map((entry) => [textAt(entry, 'name') ?? '', entry]));
  return [...byName].sort(([a], [b]) => compareText(a, b)).map(([, entry]) => entry);
}

/** Adds labels or annotations. Argo CD refuses a key that exists, unless the source sets the option `forceOption`. */
function withPairs(present: Data, added: Data, options: Options, forceOption: keyof Options): Data {
  const duplicateKey = Object.keys(added).find((key) => Object.hasOwn(present, key));
  if (duplicateKey === undefined || options[forceOption]) return { ...present, ...added };
  throw new InputError(
    `Both the Application and its kustomization set ${duplicateKey}.`,
    `Remove one of them, or set kustomize.${forceOption}.`,
  );
}

function labelFields(kustomization: Data, added: Data, options: Options): Data {
  const { labelWithoutSelector, labelIncludeTemplates: includeTemplates } = options;
  const withLabels = (present: Data): Data => withPairs(present, added, options, 'forceCommonLabels');
  if (includeTemplates && !labelWithoutSelector)
    throw new InputError('kustomize.labelIncludeTemplates needs labelWithoutSelector.', 'Set both.');
  if (!labelWithoutSelector) return { commonLabels: withLabels(mapAt(kustomization, 'commonLabels')) };
  const labels = mapsAt(kustomization, 'labels');
  const index = labels.findIndex(
    (label) => !label.includeSelectors && Boolean(label.includeTemplates) === includeTemplates,
  );
  const pairs = withLabels(mapAt(labels[index], 'pairs'));
  if (index === -1) return { labels: [...labels, { pairs, includeTemplates }] };
  return { labels: labels.with(index, { ...labels[index], pairs }) };
}

/** Applies a source's options like Argo CD's `kustomize edit`. `kubectl kustomize` has no `edit`. Throws an InputError. */
export function withOptions(kustomization: Data, job: KustomizeJob, exists: (name: string) => boolean): Data {
  const options = optionsOf(job);
  const expand = (text: string): string => withVariables(text, job.application, job.source);
  const edited = { ...kustomization };
  for (const key of ['namePrefix', 'nameSuffix', 'namespace'] as const)
    if (options[key]) edited[key] = options[key];
  if (options.images.length > 0) {
    const present = mapsAt(edited, 'images');
    const added = options.images.map((image) => toImage(expand(image), present));
    edited.images = mergeAndSortByName(present, added);
  }
  if (options.replicas.length > 0) {
    const added = options.replicas.map(({ name, count }) => ({ name, count: Number(count) }));
    edited.replicas = mergeAndSortByName(mapsAt(edited, 'replicas'), added);
  }
  if (Object.keys(options.commonLabels).length > 0)
    Object.assign(edited, labelFields(edited, mapValues(options.commonLabels, expand), options));
  if (Object.keys(options.commonAnnotations).length > 0) {
    const added = mapValues(options.commonAnnotations, options.commonAnnotationsEnvsubst ? expand : String);
    const present = mapAt(edited, 'commonAnnotations');
    edited.commonAnnotations = withPairs(present, added, options, 'forceCommonAnnotations');
  }
  if (options.patches.length > 0) edited.patches = [...listAt(edited, 'patches'), ...options.patches];
  const components = options.components.filter(
    (component) => !options.ignoreMissingComponents || exists(component),
  );
  if (components.length > 0)
    edited.components = [...new Set([...textsAt(edited, 'components'), ...components])];
  return edited;
}
