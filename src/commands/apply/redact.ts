import { forEachScalar, mapAt, withValue } from '../../../core/data';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { LAST_APPLIED, type KubeObject } from '../../../core/kubernetes/object';
import { mask } from '../../../core/masking';
import { isApplication, type Resource } from '../../../core/model/resource';
import { placeAt } from '../../../core/place';
import { releasesOf } from '../../load/manifests/releases';

/** Hides the secrets in a message of the server or of Argo CD, which may quote the object. */
export function redactText(text: string, resource: Resource, live?: KubeObject): string {
  const values = isApplication(resource) && releasesOf(resource).map((release) => release.values);
  return hideSecrets(text, [resource.object, values, live?.spec], possibleSecrets(values));
}

export function redactObject(object: KubeObject, resource: Resource): KubeObject {
  const { managedFields, annotations, ...metadata } = mapAt(object, 'metadata');
  // That annotation repeats the whole object in one string.
  const kept = annotations && withValue(annotations, [LAST_APPLIED], undefined);
  const original = withValue(object, 'metadata', { ...metadata, ...(kept ? { annotations: kept } : {}) });
  let copy = original;
  forEachScalar(original, (scalar, path) => {
    const isMessage = typeof scalar === 'string' && path.at(-1) === 'message';
    const shown = isMessage ? redactText(scalar, resource, object) : mask(scalar, placeAt(original, path));
    if (shown !== scalar) copy = withValue(copy, path, shown);
  });
  return copy;
}
