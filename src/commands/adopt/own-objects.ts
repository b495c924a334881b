import { isArgocd } from '../../../core/argocd/application';
import { COMPARE_OPTIONS } from '../../../core/argocd/names';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { mapsAt, textAt, textsAt } from '../../../core/data';
import { annotationOf } from '../../../core/kubernetes/object';
import { HEADER } from '../../load/generated/files';
import type { WrittenResource } from '../../load/manifests/documents';

/* Input that Stowage itself generated: a `dist/<cluster>`, or a cluster that syncs one. */

export interface OwnApplication {
  readonly resource: WrittenResource;
  readonly folder: string;
  readonly prefix: string;
}

/** The `storage-*` Applications. A name alone does not make one: people call theirs `storage-classes` too. */
export function ownApplications(resources: readonly WrittenResource[]): OwnApplication[] {
  return resources.flatMap((resource) => {
    const { object } = resource;
    const { name } = object.metadata;
    const [, prefix = '', folder] = /^(.*)storage-(root|namespaces|extras|classes)$/.exec(name) ?? [];
    if (folder === undefined || !isArgocd(resource.object, 'Application')) return [];
    const path = new RegExp(`(^|/)dist/[^/]+${folder === 'root' ? '' : `/${folder}`}$`);
    const isOwn =
      textAt(object, 'spec.project') === name && path.test(textAt(object, 'spec.source.path') ?? '');
    return isOwn ? { resource, folder, prefix } : [];
  });
}

/** The `ignoreLabels` of a namespace, which `storage-namespaces` holds as JSON pointers. */
export function ignoredLabels(own: readonly OwnApplication[], namespace: string): string[] {
  return own
    .filter(({ folder }) => folder === 'namespaces')
    .flatMap(({ resource }) => mapsAt(resource.object, 'spec.ignoreDifferences'))
    .filter(({ name }) => name === namespace)
    .flatMap((entry) => textsAt(entry, 'jsonPointers'))
    .map((pointer) => pointer.replace('/metadata/labels/', '').replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Whether Stowage wrote the object. It then has to come out exactly as it is. */
export function isGenerated({ text, object }: WrittenResource): boolean {
  const owner = trackerNameOf(object) ?? '';
  const isKept = annotationOf(object, COMPARE_OPTIONS)?.includes('IgnoreExtraneous') ?? false;
  return (
    [HEADER, `---\n${HEADER}`].some((start) => text.startsWith(start)) ||
    owner.endsWith('storage-root') ||
    (isKept && /storage-(classes|namespaces)$/.test(owner))
  );
}
