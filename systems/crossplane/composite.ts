/* A claim or a composite resource holds the data of the resources that its Composition in Git creates. */
import { mapAt, mapsAt, textAt, valueAt, withValue, type Data } from '../../core/data';
import { groupKindOf, isKubeObject, type KubeObject } from '../../core/kubernetes/object';
import { listed } from '../../core/text';
import type { DataLoss, DroppedData, FindObjects } from '../common/data-kind';
import { managedKindOf } from './managed';

/** The fields by which a claim or a composite is recognized without its definition. */
const TYPICAL_FIELDS = [
  'crossplane',
  'compositionRef',
  'compositionSelector',
  'compositeDeletePolicy',
  'parameters',
  'writeConnectionSecretToRef',
];

export function mayBeComposite({ spec }: KubeObject): boolean {
  return TYPICAL_FIELDS.some((field) => valueAt(spec, field) !== undefined);
}

export function definitionOf(object: KubeObject, find: FindObjects): KubeObject | undefined {
  const { group, kind } = groupKindOf(object);
  return find('CompositeResourceDefinition').find(
    ({ spec }) =>
      textAt(spec, 'group') === group &&
      [textAt(spec, 'names.kind'), textAt(spec, 'claimNames.kind')].includes(kind),
  );
}

/** The Compositions that the object may use. */
function compositionsOf(object: KubeObject, find: FindObjects): KubeObject[] {
  const { group, kind } = groupKindOf(object);
  const definition = definitionOf(object, find);
  const compositeKind = textAt(definition, 'spec.names.kind') ?? kind;
  const settings = valueAt(object, 'spec.crossplane') ?? object.spec;
  const labels = Object.entries(mapAt(settings, 'compositionSelector.matchLabels'));
  const name =
    textAt(definition, 'spec.enforcedCompositionRef.name') ??
    textAt(settings, 'compositionRef.name') ??
    (labels.length === 0 ? textAt(definition, 'spec.defaultCompositionRef.name') : undefined);
  return find('Composition').filter(
    ({ metadata, spec }) =>
      textAt(spec, 'compositeTypeRef.kind') === compositeKind &&
      textAt(spec, 'compositeTypeRef.apiVersion')?.startsWith(`${group}/`) &&
      (name ? metadata.name === name : labels.every(([key, value]) => metadata.labels?.[key] === value)),
  );
}

/** A composed resource with the plain patches that copy a policy or a name from the composite. */
function patched(template: Data, composite: KubeObject): Data {
  return mapsAt(template, 'patches').reduce(
    (resource, patch) => {
      const from = textAt(patch, 'fromFieldPath');
      const to = textAt(patch, 'toFieldPath') ?? from;
      const isCopy =
        (patch.type ?? 'FromCompositeFieldPath') === 'FromCompositeFieldPath' && !patch.transforms;
      if (!from || !to || !isCopy || !/^spec(\.[a-z]+){1,2}$/i.test(to)) return resource;
      const value = valueAt(composite, from.split('.'));
      return value === undefined ? resource : withValue(resource, to, value);
    },
    mapAt(template, 'base'),
  );
}

/** Of a Go template, only the lines that are written out are read. */
function resourcesInTemplate(template: string): Data[] {
  return template.split(/^[ \t]*---/m).map((document) => {
    const field = (name: string): string | undefined =>
      new RegExp(`^[ \\t]*${name}: *["']?([\\w./-]+)`, 'm').exec(document)?.[1];
    // A policy that is computed, or that is a list, may keep the data.
    const isPolicyUnread = /managementPolicies|deletionPolicy: *["']?\{\{/.test(document);
    const spec = { deletionPolicy: field('deletionPolicy') };
    return { apiVersion: field('apiVersion'), kind: field('kind'), spec, isPolicyUnread };
  });
}

const inputsOf = (composition: KubeObject): Data[] => [
  mapAt(composition, 'spec'),
  ...mapsAt(composition, 'spec.pipeline').map((step) => mapAt(step, 'input')),
];

const templatesOf = (composition: KubeObject): Data[] =>
  inputsOf(composition).flatMap((input) => mapsAt(input, 'resources'));

function lossOfComposed(resource: Data, composite: KubeObject, find: FindObjects): DataLoss | [] {
  const object = {
    ...resource,
    metadata: { ...mapAt(resource, 'metadata'), name: `of ${composite.metadata.name}` },
  };
  const loss = isKubeObject(object) ? managedKindOf(object)?.loss?.(object, find) : undefined;
  return loss ? { ...loss, isUncertain: resource.isPolicyUnread === true } : [];
}

function composedLosses(composition: KubeObject, composite: KubeObject, find: FindObjects): DataLoss[] {
  const resources = [
    ...templatesOf(composition).map((template) => patched(template, composite)),
    ...inputsOf(composition).flatMap((input) => resourcesInTemplate(textAt(input, 'inline.template') ?? '')),
  ];
  return resources.flatMap((resource) => lossOfComposed(resource, composite, find));
}

/** Crossplane knows a composed resource by the name of its template, and deletes it when that name goes. */
export function droppedByComposition(
  object: KubeObject,
  findBefore: FindObjects,
  findAfter: FindObjects,
): DroppedData[] {
  const [before, ...others] = compositionsOf(object, findBefore);
  const after = compositionsOf(object, findAfter).find(
    ({ metadata }) => metadata.name === before?.metadata.name,
  );
  const settings = valueAt(object, 'spec.crossplane') ?? object.spec;
  if (!before || !after || others.length > 0 || textAt(settings, 'compositionUpdatePolicy') === 'Manual')
    return [];
  // Another function may compose it now.
  if (mapsAt(after, 'spec.pipeline').some(({ input }) => input && !valueAt(input, 'resources'))) return [];
  const names = new Set(templatesOf(after).map(({ name }) => name));
  return templatesOf(before)
    .filter(({ name }) => name !== undefined && !names.has(name))
    .flatMap((template) =>
      [lossOfComposed(patched(template, object), object, findBefore)]
        .flat()
        .map((loss) => ({ ...loss, template: template.name })),
    );
}

export function compositeLoss(object: KubeObject, find: FindObjects): DataLoss | undefined {
  const compositions = compositionsOf(object, find);
  const losses = compositions.flatMap((composition) => composedLosses(composition, object, find));
  if (losses.length === 0) return undefined;
  const deleted = losses.filter(({ isKept }) => !isKept);
  const shown = deleted.length > 0 ? deleted : losses;
  const names = listed(compositions.map(({ metadata }) => metadata.name));
  return {
    text: `What the Composition ${names} composes for it goes with it. ${[...new Set(shown.map(({ text }) => text))].join(' ')}`,
    isKept: deleted.length === 0,
    isUncertain: shown.every(({ isUncertain }) => isUncertain),
    external: { label: `the data of ${object.metadata.name}` },
  };
}
