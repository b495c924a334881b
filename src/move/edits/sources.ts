/* Finds where each object of a step comes from. */
import { dirname, join, relative, resolve } from 'node:path';
import { mapAt } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import { NotEditable, type Draft } from '../../edit/draft';
import { listingOf } from '../../load/kustomize/listing';
import { isWritten } from '../../load/manifests/documents';
import { pathIn } from '../../load/manifests/source-files';
import type { ApplicationNode } from '../../load/sources/application-node';
import { nodesOf } from '../../load/sources/rendering';
import type { Snapshot } from '../../load/tree/snapshot';
import { toPosix } from '../../load/tree/files';
import type { LoadedTree } from '../../review/working-tree';
import { applyOutcome, editFields } from './apply';
import { fieldsBetween, isGenerated, type ObjectEdit } from './changes';
import { componentFilesOf, componentSource } from './cluster-file';
import { setByProp } from './component-props';
import { isOfKind, nameAt, objectAt, objectsIn, pickDeclaration } from './declarations';
import { describeObject } from './instructions';
import { kustomizedSource } from './kustomization';
import type { ObjectSource } from './layers';

export interface Workspace extends LoadedTree {
  readonly draft: Draft;
  readonly snapshot: Snapshot;
}

const fromTop = (file: string, { draft }: Workspace): string => toPosix(relative(draft.top, file));

function ownerNodes({ owner }: Resource, { graphs }: Workspace): ApplicationNode[] {
  return nodesOf(graphs).filter(
    ({ isSet, resource }) => !isSet && resource.name === owner?.name && resource.cluster === owner.cluster,
  );
}

/** What the repository's other kustomizations build, whether or not an Application is known to sync them. */
function builtByOthers(folder: string, { snapshot }: Workspace): Set<string> {
  const listing = listingOf(snapshot);
  const all = listing.below('.');
  const top = all.find((file) => dirname(file) === folder) ?? '';
  const own = new Set([top, ...listing.reachedFrom(top)]);
  const others = all.filter((file) => !own.has(file)).map((file) => listing.reachedFrom(file));
  return new Set(others.filter((files) => !files.includes(top)).flat());
}

function sourceOf(resource: Resource, workspace: Workspace): ObjectSource | undefined {
  const { draft, graphs } = workspace;
  const [owner] = ownerNodes(resource, workspace);
  const isReadByOthers = (file: string): boolean =>
    nodesOf(graphs).some((node) => node !== owner && !node.isSet && node.reads(fromTop(file, workspace)));
  if (isWritten(resource)) {
    // A file of another repository or revision is located at its Application.
    if (resource.locate([]).file !== resource.file) return undefined;
    const named = objectsIn(draft.open(resolve(draft.cwd, resource.file))).filter(
      (place) => isOfKind(place, resource) && nameAt(place) === resource.name,
    );
    const place = pickDeclaration(named, resource, (candidate) => objectAt(candidate).metadata.namespace);
    // If others read the file too, the render after the edit shows that.
    return place && { layers: [{ form: 'object', place, isOwn: true }] };
  }
  const folders = resource.builtFrom
    ? [dirname(fromTop(resolve(draft.cwd, resource.builtFrom), workspace))]
    : (owner?.sources ?? []).flatMap(({ type, folder }) => (type === 'kustomize' ? (folder ?? []) : []));
  const sources = folders.flatMap((folder) => {
    const source = resource.owner?.sources.find(({ path }) => path !== undefined && pathIn(path) === folder);
    const shared = builtByOthers(folder, workspace);
    const isShared = (file: string): boolean => shared.has(fromTop(file, workspace)) || isReadByOthers(file);
    const options = mapAt(source?.written, 'kustomize');
    return kustomizedSource(join(draft.top, folder), { draft, resource, options, isShared }) ?? [];
  });
  return sources.length === 1 ? sources[0] : undefined;
}

/** Finds the places for an object's edit, and returns the function that edits them. Both throw a NotEditable. */
export function editorFor(objectEdit: ObjectEdit, workspace: Workspace): () => void {
  const { resource, result, added } = objectEdit;
  const { generation, draft } = workspace;
  const fields = result && fieldsBetween(resource.object, result);
  if (fields?.length === 0 && added.length === 0) return () => undefined;
  const subject = describeObject(resource);
  if (resource.renderedBy)
    throw new NotEditable(`The chart ${resource.renderedBy.chartName} makes ${subject}.`);
  if (resource.generatedBy) throw new NotEditable(`${resource.generatedBy.target} makes ${subject}.`);
  if (!generation || !isGenerated(resource)) {
    const source = sourceOf(resource, workspace);
    if (!source) throw new NotEditable(`No file of the working tree is certain to declare ${subject}.`);
    return () => applyOutcome(source, objectEdit);
  }
  const component = componentFilesOf(resource, generation.repository, draft);
  const source = componentSource(resource, component, draft);
  if (source.layers[0]?.form === 'object' || !fields || added.length > 0)
    return () => applyOutcome(source, objectEdit);
  return () => {
    const others = fields.filter((field) => !setByProp(component, resource, field));
    editFields(source, objectEdit, others);
  };
}
