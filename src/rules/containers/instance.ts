import { launchOf, type FindObject, type Launch } from '../../../core/kubernetes/launch';
import {
  below,
  isPersistent,
  joinPath,
  mountsOf,
  placeOf,
  volumesOf,
  type Mount,
  type StorePath,
} from '../../../core/kubernetes/mounts';
import type { Container } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import type { WorkloadResource } from '../../../core/model/resource';
import { afterLast } from '../../../core/text';
import { programOf, versionOf } from '../../../systems';
import type { DataDirectory, Program } from '../../../systems/common/program';
import { finderFor } from '../data/pod-objects';

export interface DataFolder extends DataDirectory {
  readonly path: string;
  /** Undefined if the directory is not on a volume. */
  readonly place?: Mount;
}

/** One container of a workload, with what it runs and where it keeps its data. */
export interface Instance {
  readonly workload: WorkloadResource;
  readonly container: Container;
  readonly launch: Launch;
  /** The volumes of the whole pod. */
  readonly volumes: ReadonlyMap<string, StorePath>;
  readonly mounts: readonly Mount[];
  /** Undefined if the image is unknown, or if the container runs it as a client. */
  readonly program?: Program;
  /** Whether a script starts the program. A script may pass settings that Git does not show. */
  readonly isScripted: boolean;
  /** The data directories, with the main directory first. Empty if Git does not show where they are. */
  readonly folders: readonly DataFolder[];
}

const DISPOSABLE = /^(caches?|tmp|temp|scratch|logs?|transcodes?|sockets?)$/;
const SIDE_USE =
  /^(backups?|dumps?|snapshots?|archives?|restore|imports?|exports?|initdb|scripts|etc|conf|configs?|certs?|tls|plugins|dashboards)$/;

/** Whether the first or the last segment of the mount's path matches `use`, as `etc` does in `/etc/mysql`. */
function isNamedFor(use: RegExp, { mountPath }: Mount): boolean {
  const steps = mountPath.replace(/^\/(var\/)?/, '').split('/');
  return [steps[0], steps.at(-1)].some((step) => step?.split(/[-_.]/).some((word) => use.test(word)));
}

export const isInit = ({ workload, container }: Pick<Instance, 'workload' | 'container'>): boolean =>
  workload.pod.initContainers.includes(container);
export const isJob = ({ kind }: WorkloadResource): boolean => kind === 'Job' || kind === 'CronJob';

export function dataMountsOf({ mounts }: Instance): Mount[] {
  return mounts.filter((mount) => isPersistent(mount) && !mount.isReadOnly);
}

/** The data mounts whose paths do not suggest another use, such as backups or logs. */
export function likelyDataOf(instance: Instance): Mount[] {
  return dataMountsOf(instance).filter((mount) => !isDisposable(mount) && !isNamedForSideUse(mount));
}

export const isNamedForSideUse = (mount: Mount): boolean => isNamedFor(SIDE_USE, mount);

/** Whether the mount's path suggests files that can be regenerated. */
export function isDisposable(mount: Mount): boolean {
  return isNamedFor(DISPOSABLE, mount);
}

const COMMAND_IN_SCRIPT =
  /(?:^|[\n;&|]|\bexec |sh -\w*c |\.sh |\b(?:gosu|su-exec) \S+ | -- )[ \t]*([^\s;&|]+)/g;

type Role = 'server' | 'script' | 'client';

function roleOf(program: Program, workload: WorkloadResource, container: Container, { words }: Launch): Role {
  if (!program.folders || (container.command.length === 0 && (words[0] ?? '-').startsWith('-')))
    return 'server';
  // A program's name is often also a user, host or database name, so it counts only in the position of a command.
  const script = [...container.command, ...container.args].join(' ');
  const commands = Array.from(script.matchAll(COMMAND_IN_SCRIPT), ([, command = '']) => command);
  const names = [...commands, container.args[0] ?? ''].map((command) => afterLast(command, '/'));
  if (names.some((name) => program.server?.test(name))) return 'server';
  if (isJob(workload) || isInit({ workload, container })) return 'client';
  const isWrapped =
    workload.pod.containers[0] === container && !words.some((word) => /(^|\/)(sleep|tail|cat)$/.test(word));
  return isWrapped || words.some((word) => word.endsWith('.sh')) ? 'script' : 'client';
}

function locate(folder: DataDirectory, mounts: Mount[], { workingDir }: Launch): DataFolder | undefined {
  const { path, alternatives = [], imageVolume } = folder;
  if (path === undefined || !(path.startsWith('/') || (workingDir && !path.startsWith('$'))))
    return undefined;
  const absolute = path.startsWith('/') ? joinPath(path) : joinPath(workingDir, path);
  const candidates = [absolute, ...alternatives].map((candidate) => {
    const visibleRoot =
      imageVolume !== undefined && below(imageVolume, candidate) !== undefined ? imageVolume : '/';
    const visible = mounts.filter(({ mountPath }) => below(visibleRoot, mountPath) !== undefined);
    return { ...folder, path: candidate, place: placeOf(visible, candidate) };
  });
  return candidates.find(({ place }) => isPersistent(place)) ?? candidates[0];
}

function toInstance(workload: WorkloadResource, container: Container, find: FindObject): Instance {
  const { object, namespace = '' } = workload;
  const started = launchOf(object, namespace, container, find);
  const known = programOf(started.image);
  const launch = { ...started, version: known && versionOf(known, started.image) };
  const role = known && roleOf(known, workload, container, launch);
  const program = role === 'client' ? undefined : known;
  const volumes = volumesOf(object, namespace, find);
  const mounts = mountsOf(container, volumes, launch);
  const located = (program?.folders?.(launch) ?? []).map((folder) => locate(folder, mounts, launch));
  // A start script may move the data. So the folder counts as known only if a volume is mounted at the usual path.
  const isKnown = located[0] && (role === 'server' || located[0].place);
  const folders = isKnown ? located.filter((folder) => folder !== undefined) : [];
  return { workload, container, launch, volumes, mounts, program, isScripted: role === 'script', folders };
}

/** The containers in their order, and then the init containers. */
export function instancesOf(workload: WorkloadResource, cluster: Cluster): Instance[] {
  const { containers, initContainers } = workload.pod;
  const find = finderFor(workload, cluster);
  return [...containers, ...initContainers].map((container) => toInstance(workload, container, find));
}
