import { FINALIZER } from '../../../core/argocd/names';
import {
  isList,
  isMap,
  listAt,
  mapAt,
  getOwn,
  put,
  textAt,
  valueAt,
  withValue,
  type Data,
} from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { templatesIn, withResults, type Engine } from './engine';
import { withFloats, type Params } from './parameters';
import { patched } from './patch';
import { normalizedSpec, withoutEmptyFields } from './stored-form';

/** A generator's template wins wherever it is not empty, and `false` counts as empty. */
function overlaid(lower: unknown, upper: unknown, key = ''): unknown {
  if (!upper || (isList(upper) && upper.length === 0)) return lower ?? upper;
  if (!isMap(lower) || !isMap(upper) || key === 'valuesObject') return upper;
  const result = { ...lower };
  for (const [name, value] of Object.entries(upper))
    put(result, name, overlaid(getOwn(lower, name), value, name));
  return result;
}

/** The fields of the metadata that reach the Application. */
function metadataOf(object: unknown): Data {
  const { name, labels, annotations, finalizers } = mapAt(object, 'metadata');
  return { name, labels, annotations, finalizers };
}

/** Makes the Applications of one generator, whose own template is `ownTemplate`. */
export function applicationMaker(
  set: KubeObject,
  ownTemplate: Data,
  engine: Engine,
): (parameters: Params) => Promise<KubeObject> {
  const whole = overlaid(mapAt(set, 'spec.template'), ownTemplate);
  const template = { metadata: metadataOf(whole), spec: withFloats(mapAt(whole, 'spec')) };
  const fields = templatesIn(template, ['spec', 'template']);
  const patch = textAt(set, 'spec.templatePatch');
  const patchFields = patch === undefined ? [] : [{ text: patch, path: ['spec', 'templatePatch'] }];
  const preserves = valueAt(set, 'spec.syncPolicy.preserveResourcesOnDeletion') === true;
  const { namespace } = set.metadata;

  return async (parameters) => {
    // With no parameter at all, the controller takes the template as it is, and adds no finalizer.
    const isFilled = Object.keys(parameters).length > 0;
    const texts = await engine.fill([...(isFilled ? fields : []), ...patchFields], parameters);
    let made = withoutEmptyFields(isFilled ? withResults(template, texts) : template) as Data;
    if (isFilled && !preserves && listAt(made, 'metadata.finalizers').length === 0)
      made = withValue(made, 'metadata.finalizers', [FINALIZER]);
    if (patch !== undefined)
      made = withValue(patched(made, texts.at(-1) ?? ''), 'spec.project', valueAt(made, 'spec.project'));
    const stored = withoutEmptyFields({ metadata: { ...metadataOf(made), namespace }, spec: made.spec });
    return {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: '', ...mapAt(stored, 'metadata') },
      spec: normalizedSpec(mapAt(stored, 'spec')),
    };
  };
}
