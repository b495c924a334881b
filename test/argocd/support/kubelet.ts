import { setTimeout as sleep } from 'node:timers/promises';

/** A pod with this image never gets ready, and a Job's pod with it never ends. */
export const BROKEN_IMAGE = 'example/broken:1';

/** Stands in for the nodes: a pod is ready at once, and a Job's pod succeeds. No container runs. */
export class Kubelet {
  /** Each Job that has run, as `namespace/name`. */
  readonly finishedJobs: string[] = [];
  /** Namespaces in which the broken image works after all. */
  readonly mended = new Set<string>();
  private running?: Promise<void>;
  private isStopped = false;

  constructor(private readonly server) {}

  start() {
    this.running = (async () => {
      for (; !this.isStopped; await sleep(400)) {
        const { body } = await this.server.send('GET', '/api/v1/pods?fieldSelector=status.phase%3DPending');
        // A pod may be deleted in between.
        await Promise.allSettled(
          body.items.map((pod) => this.run({ apiVersion: 'v1', kind: 'Pod', ...pod })),
        );
      }
    })();
  }

  async stop() {
    this.isStopped = true;
    await this.running;
  }

  private async run(pod) {
    const isBroken = pod.spec.containers.some(({ image }) => image === BROKEN_IMAGE);
    if (isBroken && !this.mended.has(pod.metadata.namespace)) return;
    const job = pod.metadata.ownerReferences?.find(({ kind }) => kind === 'Job');
    const ready = { type: 'Ready', status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z' };
    const status = job ? { phase: 'Succeeded' } : { phase: 'Running', conditions: [ready] };
    await this.server.patch(pod, { status }, { subresource: 'status' });
    if (job) this.finishedJobs.push(`${pod.metadata.namespace}/${job.name}`);
  }
}
