/* Checks that an edit changes the rendered output as was asked for, and changes nothing else. */
import { SYNC_WAVE } from '../../../core/argocd/names';
import { canonical, getOwn, groupBy } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/model/resource';
import { withoutEmpty } from '../../edit/rewrite';
import { renderClusters } from '../../load/sources/rendering';
import type { LoadedTree } from '../../review/working-tree';
import { changedObject, isDerived, isGenerated, type ObjectEdit } from './changes';
import { describeObject } from './instructions';

export interface Output {
  readonly resources: readonly Resource[];
  /** Why parts of it are missing or invalid. */
  readonly errors: readonly string[];
}

export async function outputOf({ graphs, generation }: LoadedTree): Promise<Output> {
  const clusters = (await Promise.all(graphs.map(renderClusters))).flat();
  const invalid = generation?.synthesis.findings.filter(({ severity }) => severity === 'error') ?? [];
  const unread = clusters.flatMap(({ uncheckedInputs, renders }) => [
    ...uncheckedInputs,
    ...renders.filter((render) => render.state !== 'rendered'),
  ]);
  return {
    resources: clusters
      .flatMap(({ resources }) => resources)
      .filter((resource) => !resource.hasUnstableIdentity),
    errors: [...invalid.map(({ message }) => message), ...unread.map(({ reason }) => reason)],
  };
}

/** The fields that `synth` derives from the names and namespaces of other things. */
const DERIVED_FIELDS: Readonly<Record<string, readonly string[]>> = {
  Application: ['spec.project', 'spec.source.path', 'spec.syncPolicy.syncOptions'],
  AppProject: ['spec.destinations'],
  PersistentVolume: ['spec.claimRef'],
};

/** Equal for two objects of one cluster that Argo CD treats alike. `origin` is the object, or the one it replaces. */
function keyOf(object: KubeObject, origin: Resource): string {
  const fields = (getOwn(DERIVED_FIELDS, object.kind) ?? []).map((field) => field.split('.'));
  const derived = isGenerated(origin) ? [['metadata', 'annotations', SYNC_WAVE], ...fields] : [];
  const stated = changedObject(
    object,
    derived.map((path) => ({ path })),
  );
  return canonical([origin.cluster, withoutEmpty(stated)]);
}

/** What is wrong with the output after the edit, as a sentence. */
export function whyEditIsWrong(
  before: Output,
  after: Output,
  objectEdits: readonly ObjectEdit[],
): string | undefined {
  if (after.errors.length > before.errors.length) {
    const error = after.errors.find((text) => !before.errors.includes(text)) ?? after.errors[0];
    return `The edit would cause an error. ${error}`;
  }
  const wanted = objectEdits.flatMap(({ resource, result, added }) =>
    [...(result ? [result] : []), ...added].map((object) => ({ object, resource })),
  );
  // When an Application or an ApplicationSet is edited, the objects that it generates are expected to change too.
  const idOf = ({ kind, metadata }: KubeObject, { cluster }: Resource): string =>
    canonical([cluster, kind, metadata.name]);
  const makers = new Set(
    wanted.flatMap(({ object, resource }) => [idOf(object, resource), idOf(resource.object, resource)]),
  );
  const follows = ({ owner, generatedBy }: Resource): boolean => {
    const maker = generatedBy ?? owner;
    return maker !== undefined && (makers.has(idOf(maker.object, maker)) || follows(maker));
  };
  const isFixed = (resource: Resource): boolean => !follows(resource) && !isDerived(resource);
  const keyOfResource = (resource: Resource): string => keyOf(resource.object, resource);

  const unchanged = groupBy(before.resources, keyOfResource);
  for (const { resource } of objectEdits) takeOne(unchanged.get(keyOfResource(resource)), resource);
  const actual = groupBy(after.resources, keyOfResource);
  for (const { object, resource } of wanted)
    if (!takeOne(actual.get(keyOf(object, resource)), resource))
      return `An edit of its source does not give ${describeObject(resource)} the output that it needs.`;
  for (const key of new Set([...unchanged.keys(), ...actual.keys()])) {
    const [old = [], now = []] = [unchanged, actual].map((all) => all.get(key)?.filter(isFixed));
    const other = old.length > now.length ? old.at(-1) : now.length > old.length ? now.at(-1) : undefined;
    if (!other) continue;
    const owner = other.owner ? ` of the Application ${other.owner.name}` : '';
    return `The edit would also change ${describeObject(other)}${owner}.`;
  }
  return undefined;
}

/** Takes an object out of a list of equal ones, preferably that of the same Application. */
function takeOne(equals: Resource[] | undefined, { owner }: Resource): boolean {
  const index = equals?.findIndex((resource) => resource.owner?.name === owner?.name) ?? 0;
  return equals?.splice(Math.max(index, 0), 1).length === 1;
}
