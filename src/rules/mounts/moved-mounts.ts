import { sameData } from '../../../core/data';
import type { Launch } from '../../../core/kubernetes/launch';
import {
  below,
  isPersistent,
  isSamePlace,
  isSameStore,
  joinPath,
  pathTo,
  placeOf,
  type Mount,
} from '../../../core/kubernetes/mounts';
import type { ContainerChange } from '../containers/changes';
import { dataMountsOf, isDisposable, isJob, type DataFolder } from '../containers/instance';
import { imageStep, type RiskyStep } from '../versions/version-step';
import { coveredFolders } from './covered-folders';

/** Settings that give an unknown program its data directory, such as `DATA_DIR` or `--storage.tsdb.path`. */
const DATA_SETTING =
  /(^|[-_.])(data|db|database|storage([-_.]tsdb)?)[-_.]?(dir|directory|path|folder|root|home)$/i;

function settingsOf({ variables, words, files }: Launch): string[] {
  return [...variables.values(), ...words, ...files];
}

/** The paths in or below a folder that a container's variables, arguments and files refer to. */
export function referencedPaths(launch: Launch, folder: string): string[] {
  return settingsOf(launch)
    .flatMap((text) => text.match(/(?<![\w./-])\/[\w./-]+/g) ?? [])
    .map((path) => joinPath(path))
    .filter((path) => below(folder, path) !== undefined);
}

function dataSettingsOf({ variables, words }: Launch): string[] {
  const options = words.filter((word) => word.startsWith('-')).map((word) => word.replace(/=.*/, ''));
  return [...variables.keys(), ...options].filter((name) => DATA_SETTING.test(name));
}

/** A container looks for its data at `path`. The data is in `from`, but after the change the path leads to `to`. */
export interface MovedMount {
  readonly path: string;
  readonly from: Mount;
  readonly to: Mount | undefined;
  /** The setting by which the program can be pointed at the data. */
  readonly movedBy?: string;
  /** Whether the mount is the only sign that the container keeps data there. */
  readonly isInferred?: boolean;
  /** Whether the folder moves with a new version of the image. */
  readonly comesWithVersion?: boolean;
  /** Why it may be harmless, as a sentence. */
  readonly mayBeHarmless?: string;
}

/** Whether the folder only seems to move: the new version brings the data along, or a tag hides the version. */
function onlySeemsToMove(
  { before, after }: ContainerChange,
  step: RiskyStep,
  oldFolder: DataFolder,
  newFolder: DataFolder,
): boolean {
  if (step.movesData && isPersistent(newFolder.place)) return true;
  const [oldSetting, newSetting] = [before, after].map(({ launch }) =>
    launch.setting(oldFolder.movedBy ?? ''),
  );
  const isVersionKnown = before.launch.version !== undefined && after.launch.version !== undefined;
  return (
    !isVersionKnown &&
    oldSetting === newSetting &&
    isSamePlace(oldFolder.place, placeOf(after.mounts, oldFolder.path))
  );
}

const UNSEEN_SETTING = 'A setting that Git does not show may point it at the data.';

function movedFolders(change: ContainerChange): MovedMount[] {
  const { before, after } = change;
  return before.folders.flatMap((oldFolder, index) => {
    const from = oldFolder.place;
    const newFolder = after.folders[index];
    if (!from || !isPersistent(from) || !newFolder) return [];
    const step = oldFolder.path === newFolder.path ? undefined : imageStep(change);
    if (step && onlySeemsToMove(change, step, oldFolder, newFolder)) return [];
    const { path } = oldFolder.isRemembered ? oldFolder : newFolder;
    const to = oldFolder.isRemembered ? placeOf(after.mounts, path) : newFolder.place;
    if (isSamePlace(from, to)) return [];
    const isUnsure =
      newFolder.isAssumed === true || (after.launch.hasUnseenSettings && !before.launch.hasUnseenSettings);
    const mayBeHarmless = isUnsure && pathTo(after.mounts, from) ? UNSEEN_SETTING : undefined;
    const comesWithVersion = step && step.severity !== 'warning';
    return { path, from, to, movedBy: newFolder.movedBy, comesWithVersion, mayBeHarmless };
  });
}

/** Whether the container's settings refer to the new paths of the mount's files. */
function settingsFollow({ before, after }: ContainerChange, from: Mount): boolean {
  const named = referencedPaths(before.launch, from.mountPath);
  const newPath = pathTo(after.mounts, from);
  if (named.length === 0)
    return (
      newPath !== undefined &&
      referencedPaths(after.launch, newPath).length > referencedPaths(before.launch, newPath).length
    );
  const places = referencedPaths(after.launch, '/').map((path) => placeOf(after.mounts, path));
  return named.some((path) => places.some((place) => isSamePlace(place, placeOf(before.mounts, path))));
}

function whyHarmless(
  { before, after }: ContainerChange,
  from: Mount,
  to: Mount | undefined,
): string | undefined {
  if (isJob(after.workload) && to?.store.type !== 'scratch')
    return 'A job may have no need of what earlier runs wrote.';
  const newPath = pathTo(after.mounts, from);
  if (newPath === undefined)
    return !to && from.store.type === 'host' && after.workload.kind === 'DaemonSet'
      ? "The folder may be the node's own, and hold no data."
      : undefined;
  const [oldStart, newStart] = [before, after].map(({ launch }) => [
    launch.image.tag,
    launch.image.digest,
    launch.workingDir,
    settingsOf(launch),
  ]);
  const isStale = referencedPaths(after.launch, from.mountPath).some(
    (path) => !isSameStore(placeOf(after.mounts, path), from),
  );
  return isStale || sameData(oldStart, newStart)
    ? undefined
    : `Its image or its settings change too, and Git cannot tell whether it now looks in ${newPath}.`;
}

/** A sidecar such as an exporter may mount or unmount the program's volume without harm. */
function isSidecar({ after, pod }: ContainerChange, from: Mount): boolean {
  const sharers = pod.filter((other) => other !== after && pathTo(other.mounts, from) !== undefined);
  return !after.program && sharers.some((other) => other === pod[0] || other.program !== undefined);
}

function movedPlainMounts(change: ContainerChange): MovedMount[] {
  const { before, after } = change;
  const hasKnownFolder = (mount: Mount): boolean =>
    after.folders.length > 0 &&
    (isPersistent(before.folders[0]?.place)
      ? before.folders.some(({ place }) => place?.mountPath === mount.mountPath)
      : isSameStore(mount, after.folders[0]?.place));
  return dataMountsOf(before).flatMap((from) => {
    const to = placeOf(after.mounts, from.mountPath);
    if (isSamePlace(from, to) || hasKnownFolder(from) || isDisposable(from)) return [];
    if (settingsFollow(change, from) || isSidecar(change, from)) return [];
    return { path: from.mountPath, from, to, isInferred: true, mayBeHarmless: whyHarmless(change, from, to) };
  });
}

/** Finds the settings of an unknown program that point away from its data. */
function movedBySettings({ before, after }: ContainerChange): MovedMount[] {
  if (after.folders.length > 0 || isJob(after.workload)) return [];
  return dataSettingsOf(before.launch).flatMap((movedBy) => {
    const [oldPath, path] = [before, after].map(({ launch }) => launch.setting(movedBy));
    if (!oldPath?.startsWith('/') || !path?.startsWith('/') || oldPath === path) return [];
    const from = placeOf(before.mounts, joinPath(oldPath));
    const to = placeOf(after.mounts, joinPath(path));
    const holdsData = from && isPersistent(from) && !from.isReadOnly && !isDisposable(from);
    return holdsData && !isSamePlace(from, to) ? { path, from, to, movedBy } : [];
  });
}

/** The most certain moves come first. */
export function movedMountsOf(change: ContainerChange): MovedMount[] {
  return [
    ...movedFolders(change),
    ...movedBySettings(change),
    ...movedPlainMounts(change),
    ...coveredFolders(change).map((covered) => ({
      ...covered,
      path: covered.to.mountPath,
      isInferred: true,
    })),
  ];
}
