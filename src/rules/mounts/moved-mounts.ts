import { sameData } from '../../../core/data';
import {
  isPersistent,
  isSamePlace,
  isSameStore,
  joinPath,
  pathTo,
  placeOf,
  type Mount,
} from '../../../core/kubernetes/mounts';
import { dataMountsOf, isDisposable, isJob, type DataFolder } from '../containers/instance';
import type { ContainerChange } from '../containers/changes';
import { imageStep } from '../versions/image-steps';
import { dataSettingsOf, pathsNamed, settingsOf } from './settings';

/** A container looks for its data at `path`, and finds another place there than the one that holds the data. */
export interface MovedMount {
  readonly path: string;
  readonly from: Mount;
  readonly to: Mount | undefined;
  /** The setting by which the program can be pointed at the data. */
  readonly movedBy?: string;
  /** Whether only the mount tells that the container keeps data there. */
  readonly isInferred?: boolean;
  /** Why it may be harmless, as a sentence. */
  readonly doubt?: string;
}

/** Whether the folder differs only by what is known of the image's version, of which `version-step` speaks. */
function comesWithStep(succession: ContainerChange, old: DataFolder, fresh: DataFolder): boolean {
  const { before, after } = succession;
  const verdict = imageStep(succession);
  if (!verdict || old.path === fresh.path) return false;
  if ((verdict.severity ?? 'error') === 'error' || (verdict.movesData && isPersistent(fresh.place)))
    return true;
  const [was, is] = [before, after].map(({ launch }) => launch.setting(old.movedBy ?? ''));
  const isVersionKnown = before.launch.version !== undefined && after.launch.version !== undefined;
  return !isVersionKnown && was === is && isSamePlace(old.place, placeOf(after.mounts, old.path));
}

function folderShifts(succession: ContainerChange): MovedMount[] {
  const { before, after } = succession;
  return before.folders.flatMap((old, index) => {
    const [from, fresh] = [old.place, after.folders[index]];
    if (!from || !isPersistent(from) || !fresh || comesWithStep(succession, old, fresh)) return [];
    const [path, to] = old.isRemembered
      ? [old.path, placeOf(after.mounts, old.path)]
      : [fresh.path, fresh.place];
    if (isSamePlace(from, to)) return [];
    const isUnsure =
      fresh.isAssumed === true || (after.launch.hasUnseenSettings && !before.launch.hasUnseenSettings);
    const doubt =
      isUnsure && pathTo(after.mounts, from)
        ? 'A setting that Git does not show may point it at the data.'
        : undefined;
    return { path, from, to, movedBy: fresh.movedBy, doubt };
  });
}

/** Whether the settings now name the paths at which the mount's files have come to lie. */
function settingsFollow({ before, after }: ContainerChange, from: Mount): boolean {
  const [named, now] = [pathsNamed(before.launch, from.mountPath), pathTo(after.mounts, from)];
  if (named.length === 0)
    return now !== undefined && pathsNamed(after.launch, now).length > pathsNamed(before.launch, now).length;
  const places = pathsNamed(after.launch, '/').map((path) => placeOf(after.mounts, path));
  return named.some((path) => places.some((place) => isSamePlace(place, placeOf(before.mounts, path))));
}

function doubtAbout(
  { before, after }: ContainerChange,
  from: Mount,
  to: Mount | undefined,
): string | undefined {
  if (isJob(after.workload) && to?.store.type !== 'scratch')
    return 'A job may have no need of what earlier runs wrote.';
  const now = pathTo(after.mounts, from);
  if (now === undefined)
    return !to && from.store.type === 'host' && after.workload.kind === 'DaemonSet'
      ? "The folder may be the node's own, and hold no data."
      : undefined;
  const [old, fresh] = [before, after].map(({ launch }) => [
    launch.image.tag,
    launch.image.digest,
    launch.workingDir,
    settingsOf(launch),
  ]);
  const isStale = pathsNamed(after.launch, from.mountPath).some(
    (path) => !isSameStore(placeOf(after.mounts, path), from),
  );
  return isStale || sameData(old, fresh)
    ? undefined
    : `Its image or its settings change too, and Git cannot tell whether it now looks in ${now}.`;
}

/** A helper beside the program, such as an exporter, may come and go from the program's volume. */
function isBystander({ after, pod }: ContainerChange, from: Mount): boolean {
  const keepers = pod.filter((other) => other !== after && pathTo(other.mounts, from) !== undefined);
  return !after.program && keepers.some((other) => other === pod[0] || other.program !== undefined);
}

/** For the mounts of which no known folder speaks. */
function mountShifts(succession: ContainerChange): MovedMount[] {
  const { before, after } = succession;
  const isJudged = (mount: Mount): boolean =>
    after.folders.length > 0 &&
    (isPersistent(before.folders[0]?.place)
      ? before.folders.some(({ place }) => place?.mountPath === mount.mountPath)
      : isSameStore(mount, after.folders[0]?.place));
  return dataMountsOf(before).flatMap((from) => {
    const to = placeOf(after.mounts, from.mountPath);
    if (isSamePlace(from, to) || isJudged(from) || isDisposable(from)) return [];
    if (settingsFollow(succession, from) || isBystander(succession, from)) return [];
    return { path: from.mountPath, from, to, isInferred: true, doubt: doubtAbout(succession, from, to) };
  });
}

/** For an unknown program whose setting leaves the data. */
function settingShifts({ before, after }: ContainerChange): MovedMount[] {
  if (after.folders.length > 0 || isJob(after.workload)) return [];
  return dataSettingsOf(before.launch).flatMap((movedBy) => {
    const [old, path] = [before, after].map(({ launch }) => launch.setting(movedBy));
    if (!old?.startsWith('/') || !path?.startsWith('/') || old === path) return [];
    const [from, to] = [placeOf(before.mounts, joinPath(old)), placeOf(after.mounts, joinPath(path))];
    const holdsData = from && isPersistent(from) && !from.isReadOnly && !isDisposable(from);
    return holdsData && !isSamePlace(from, to) ? { path, from, to, movedBy } : [];
  });
}

/** A new mount hides what the container has written below its path. */
function coveredFolders({ before, after }: ContainerChange): MovedMount[] {
  if (after.folders.length > 0 || isJob(after.workload)) return [];
  return dataMountsOf(after).flatMap((to) => {
    const from = placeOf(before.mounts, to.mountPath);
    const isCovered = from && from.mountPath !== to.mountPath && isPersistent(from) && !from.isReadOnly;
    if (!isCovered || isSamePlace(from, to) || isDisposable(to) || isDisposable(from)) return [];
    return {
      path: to.mountPath,
      from,
      to,
      isInferred: true,
      doubt: 'Git does not tell whether that folder holds any.',
    };
  });
}

/** The surest first. */
export function movedMountsOf(succession: ContainerChange): MovedMount[] {
  return [
    ...folderShifts(succession),
    ...settingShifts(succession),
    ...mountShifts(succession),
    ...coveredFolders(succession),
  ];
}
