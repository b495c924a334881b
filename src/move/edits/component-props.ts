/* The fields of generated objects that a prop of their component sets. */
import { parseTarget } from '../../../charts/patches/targets';
import { FINALIZER } from '../../../core/argocd/names';
import {
  getOwn,
  isList,
  listAt,
  mapAt,
  sameData,
  textAt,
  textsAt,
  unlessEmpty,
  type Path,
} from '../../../core/data';
import { isApplication, isClaim, isProject, isVolume, type Resource } from '../../../core/model/resource';
import type { FieldChange } from '../../../systems/common/references';
import { NotEditable } from '../../edit/draft';
import type { ComponentFiles } from './cluster-file';

const APPLICATION_PROPS: Readonly<Record<string, Path>> = {
  'spec.destination.namespace': ['namespace'],
  'spec.source.helm.releaseName': ['releaseName'],
};

const VOLUME_PROPS: Readonly<Record<string, string>> = {
  'PersistentVolumeClaim metadata.name': 'claim',
  'PersistentVolumeClaim metadata.namespace': 'namespace',
  'PersistentVolumeClaim spec.resources.requests.storage': 'size',
  'PersistentVolume spec.claimRef.name': 'claim',
  'PersistentVolume spec.claimRef.namespace': 'namespace',
  'PersistentVolume spec.capacity.storage': 'size',
};

const isStated = ({ stack }: ComponentFiles, path: Path): boolean =>
  stack.some((place) => place.at(...path).data !== undefined);

/** A prop of a shared layer is overridden in the cluster file, until it is to have the inherited value again. */
function setProp(component: ComponentFiles, path: Path, value: unknown): void {
  const stated = component.stack.map((place) => place.at(...path)).filter(({ data }) => data !== undefined);
  const [last, inherited] = stated.toReversed();
  if (!last || component.isShared(last.file)) {
    if (value !== undefined && !sameData(last?.data, value)) component.own.at(...path).write(value);
  } else if (value === undefined || sameData(inherited?.data, value)) {
    last.clear();
  } else {
    last.write(value);
  }
}

const lastValue = ({ stack }: ComponentFiles, path: Path): unknown =>
  stack.map((place) => place.at(...path).data).findLast((data) => data !== undefined);

/** Edits the sync options. Returns false if that would remove an option that the component does not set. */
function setSyncOptions(
  component: ComponentFiles,
  before: readonly string[],
  after: readonly string[],
): boolean {
  const path = ['sync', 'options'];
  const stated = textsAt(lastValue(component, path), []);
  if (before.some((option) => !after.includes(option) && !stated.includes(option))) return false;
  const kept = stated.filter((option) => after.includes(option) || !before.includes(option));
  const added = after.filter((option) => !before.includes(option));
  setProp(
    component,
    path,
    [...kept, ...added].sort((a, b) => after.indexOf(a) - after.indexOf(b)),
  );
  return true;
}

/**
 * By default the release, the namespace and the snapshot class are named after the component. A rename must set them
 * explicitly.
 */
function renameComponent(component: ComponentFiles, application: Resource, fullName: string): void {
  const { name: oldName } = parseTarget(application.target);
  const prefix = application.name.slice(0, -oldName.length);
  if (!fullName.startsWith(prefix))
    throw new NotEditable(`The name of each Application of this cluster starts with ${prefix}.`);
  const name = fullName.slice(prefix.length);
  const declaring = component.stack.filter(({ data }) => data !== undefined);
  if (declaring.some(({ file }) => component.isShared(file)))
    throw new NotEditable(`The component ${oldName} is in a layer that other clusters have too.`);
  for (const [field, path] of Object.entries(APPLICATION_PROPS))
    if (textAt(application.object, field) === oldName && !isStated(component, path))
      declaring
        .at(-1)
        ?.at(...path)
        .write(oldName);
  const snapshots = lastValue(component, ['snapshots']);
  if (snapshots && !isStated(component, ['snapshots', 'name']))
    declaring
      .findLast((place) => place.at('snapshots').data)
      ?.at('snapshots')
      .write({ ...mapAt(snapshots, []), name: oldName });
  for (const place of declaring) {
    for (const target of place.at('patches').items.map((entry) => entry.at('target')))
      for (const kind of ['Application', 'AppProject'])
        if (target.data === `${kind}/${oldName}`) target.write(`${kind}/${name}`);
    place.rename(name);
  }
  for (const { parent } of component.stack.filter(({ file }) => !component.isShared(file)))
    for (const other of Object.keys(parent.data ?? {}))
      for (const item of parent.at(other, 'dependsOn').items) if (item.data === oldName) item.write(name);
}

/** A project's own destinations are derived. The prop states those that are added at the end of the list. */
function setDestinations(component: ComponentFiles, project: Resource, wanted: readonly unknown[]): void {
  const path = ['project', 'destinations'];
  const namespaceOf = (entry: unknown): string | undefined => textAt(entry, 'namespace');
  const stated = component.stack.map((place) => place.at(...path)).findLast(({ data }) => data !== undefined);
  const kept = listAt(stated?.data, []).filter((entry) =>
    wanted.map(namespaceOf).includes(namespaceOf(entry)),
  );
  const added = wanted.slice(listAt(project.object, 'spec.destinations').length);
  const entries = [...kept, ...added.map((entry) => ({ namespace: namespaceOf(entry) }))];
  setProp(component, path, unlessEmpty(entries));
}

/** Makes the change through a prop. False if no prop sets the field. */
export function setByProp(
  component: ComponentFiles,
  resource: Resource,
  { path, value }: FieldChange,
): boolean {
  const field = path.join('.');
  if (isClaim(resource) || isVolume(resource)) {
    const volume = isClaim(resource) ? (resource.volumeName ?? '') : resource.name;
    const prop = getOwn(VOLUME_PROPS, `${resource.kind} ${field}`);
    if (prop === undefined || !isStated(component, ['volumes', volume])) return false;
    setProp(component, ['volumes', volume, prop], prop === 'claim' && value === volume ? undefined : value);
    return true;
  }
  if (isProject(resource) && field === 'spec.destinations') {
    setDestinations(component, resource, listAt(value, []));
    return true;
  }
  if (!isApplication(resource)) return false;
  if (field === 'spec.syncPolicy.syncOptions')
    return setSyncOptions(component, resource.syncOptions, textsAt(value, []));
  const prop = getOwn(APPLICATION_PROPS, field);
  const finalizers = isList(value) ? value : [];
  if (prop) setProp(component, prop, value);
  else if (field === 'metadata.name') renameComponent(component, resource, String(value));
  else if (field === 'metadata.finalizers' && finalizers.every((name) => name === FINALIZER))
    setProp(component, ['sync', 'cascade'], sameData(finalizers, [FINALIZER]));
  // These two follow the name of the component.
  else return field === 'spec.project' || field === 'spec.source.path';
  return true;
}
