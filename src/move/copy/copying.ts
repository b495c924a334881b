/* The steps between stopping the workloads and noting a verified copy on the volume. */
import { canonical, mapAt, textAt, valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { recordOn } from '../../../core/model/move-record';
import type { Resource } from '../../../core/model/resource';
import { reference, type KubeApi } from '../../load/live/api';
import type { Due } from '../move';
import { recordPatch } from '../record';
import { conditionOf, copyJob, DEFAULT_IMAGE, failureOf, imageOf, progressOf, stateOf } from './job';
import type { Copy } from './request';

/** A Job that fails while a run watches it ends that run. The next run finds it failed, and tries again. */
export interface Attempts {
  hasWatchedJob: boolean;
}

export interface Copying {
  readonly api: KubeApi;
  readonly copy: Copy;
  readonly volume: KubeObject;
  readonly destination: KubeObject;
  readonly writers: readonly Resource[];
  readonly job?: KubeObject;
}

/**
 * Identifies the state of the workloads. One that was started in between has a new generation, even if it is stopped
 * again.
 */
async function presentState({ api, destination, writers }: Copying): Promise<string> {
  const generations = writers.map(async ({ object, name, namespace, target }) => {
    const live = await api.get(reference(object, name, namespace));
    return canonical([target, ...['uid', 'generation'].map((key) => valueAt(live, ['metadata', key]))]);
  });
  return [textAt(destination, 'metadata.uid'), ...(await Promise.all(generations)).sort()].join(' ');
}

/** Whether the note records a verified copy to this claim, and not to an earlier one of the same name. */
export function hasCopy(volume: KubeObject, destination: KubeObject | undefined): boolean {
  const uid = textAt(destination, 'metadata.uid');
  return uid !== undefined && textAt(recordOn(volume), 'copied.claim') === uid;
}

export async function isFresh(copying: Copying): Promise<boolean> {
  return textAt(recordOn(copying.volume), 'copied.state') === (await presentState(copying));
}

/** A pod that has ended still keeps its claims from being deleted, so no Job is left behind. */
export function deleteJob(api: KubeApi, job: KubeObject, why: string): Due {
  return {
    needs: 'write',
    description: `Delete the Job ${job.metadata.name}, ${why}.`,
    write: () => api.delete(job, 'Background'),
  };
}

function noteCopy({ api, volume, destination }: Copying, job: KubeObject): Due {
  // Kubernetes rounds the time down to a whole second.
  const at = new Date(Date.parse(textAt(job, 'status.completionTime') ?? '') + 1000).toJSON();
  const copied = { claim: textAt(destination, 'metadata.uid'), state: stateOf(job), at };
  return {
    needs: 'write',
    description: `Note on the volume ${volume.metadata.name} that the copy is verified.`,
    write: () =>
      api.merge(volume, { metadata: recordPatch(volume, { command: '', ...recordOn(volume), copied }) }),
  };
}

/** The next step of the copy. Undefined once a copy is verified, no workload has run since, and its Job is gone. */
export async function copyFiles(copying: Copying, attempts: Attempts): Promise<Due | undefined> {
  const { api, copy, volume, destination, writers, job } = copying;
  const copied = mapAt(recordOn(volume), 'copied');
  const state = await presentState(copying);
  if (!job) {
    if (copied.state === state) return undefined;
    const copiedAt = hasCopy(volume, destination) ? textAt(copied, 'at') : undefined;
    const again = copiedAt ? ' again, since a writer may have run after the last copy,' : '';
    return {
      needs: 'write',
      description: `Copy ${copy.namespace}/${copy.name} to ${copy.to}${again} with a Job of the image ${copy.image ?? DEFAULT_IMAGE}.`,
      write(): Promise<unknown> {
        attempts.hasWatchedJob = true;
        return api.create(copyJob(copy, writers, state, copiedAt));
      },
    };
  }
  if (!stateOf(job)?.startsWith(`${textAt(destination, 'metadata.uid')}`))
    return deleteJob(api, job, 'which was made for an earlier claim');
  // An outdated copy is noted too. Otherwise the next Job would mistake its files for other data, and refuse to replace
  // them.
  if (conditionOf(job, 'Complete'))
    return copied.state === stateOf(job) ? deleteJob(api, job, 'which has ended') : noteCopy(copying, job);
  if (conditionOf(job, 'Failed')) {
    const failure = await failureOf(api, job, copy);
    if (attempts.hasWatchedJob) throw failure;
    return deleteJob(api, job, `to try again. ${failure.message.replace(/\.$/, '')}`);
  }
  if (copy.image && copy.image !== imageOf(job)) return deleteJob(api, job, 'which has another image');
  attempts.hasWatchedJob = true;
  return { needs: 'time', because: await progressOf(api, job) };
}
