import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { asApplication } from '../../../core/argocd/application';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { mapsAt, textAt, valueAt, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Resource } from '../../../core/resource';
import { isInside } from '../../load/files';
import type { Checkout } from '../../load/manifests/checkout';
import type { WrittenResource } from '../../load/manifests/documents';
import { STDIN } from '../../load/manifests/read';

export type Syncs = (resource: WrittenResource) => boolean;

function folderOf({ file }: WrittenResource, source: Data, checkout: Checkout): string | undefined {
  const path = textAt(source, 'path');
  try {
    return path ? checkout.find(file, textAt(source, 'repoURL') ?? '', path)?.shown : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether the cluster says that the Application has the object: by its tracking mark, or in the status. */
export function tracks({ object }: Resource, resource: WrittenResource): boolean {
  return (
    trackerNameOf(resource.object) === object.metadata.name ||
    mapsAt(object, 'status.resources').some(
      ({ kind, name }) => kind === resource.object.kind && name === resource.object.metadata.name,
    )
  );
}

/** Whether the Application tracks an object, or reads the object's file. */
export function syncsBy(application: WrittenResource, checkout: Checkout, cwd: string): Syncs {
  const folders = asApplication(application.object).sources.flatMap(({ written: source }) => {
    const found = folderOf(application, source, checkout);
    if (found === undefined) return [];
    const folder = resolve(cwd, found);
    if (existsSync(join(folder, 'Chart.yaml'))) return { folder: join(folder, 'templates'), recurses: true };
    const recurses =
      valueAt(source, 'directory.recurse') === true || existsSync(join(folder, 'kustomization.yaml'));
    return { folder, recurses };
  });
  return (resource) => {
    const parent = dirname(resolve(cwd, resource.file));
    const isIn = folders.some(
      ({ folder, recurses }) => folder === parent || (recurses && isInside(folder, parent)),
    );
    return tracks(application, resource) || (resource.file !== STDIN && isIn);
  };
}
