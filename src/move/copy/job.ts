import { createHash } from 'node:crypto';
import { mapsAt, textAt, unique, valueAt, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import { podTemplatePath } from '../../../core/kubernetes/workload';
import type { Resource } from '../../../core/model/resource';
import { POD, reference, type KubeApi, type Reference } from '../../load/live/api';
import type { Copy } from './request';
import { IN_USE, SCRIPT } from './script';

export const DEFAULT_IMAGE = 'debian:12.11-slim';

const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
/** The state of the destination and the writers when the Job was made. */
const STATE = 'stowage/copy-of';
/**
 * The capabilities needed to read every file, and to set its owner and mode. The baseline Pod Security level allows
 * them.
 */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'MKNOD', 'SETFCAP'];

export function jobReference({ namespace, name }: Copy): Reference {
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 6);
  return reference(JOB, `stowage-copy-${name.slice(0, 36).replaceAll('.', '-')}-${digest}`, namespace);
}

/** `copiedAt` is the end of an earlier copy to the same claim, which this one may replace. */
export function copyJob(copy: Copy, writers: readonly Resource[], state: string, copiedAt = ''): KubeObject {
  const pods = writers.map(({ object }) => valueAt(object, [...(podTemplatePath(object) ?? []), 'spec']));
  const container = {
    name: 'copy',
    image: copy.image ?? DEFAULT_IMAGE,
    command: ['bash', '-c', SCRIPT, 'copy', '/source', '/destination', copiedAt],
    terminationMessagePolicy: 'FallbackToLogsOnError',
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'], add: CAPABILITIES } },
    volumeMounts: [
      { name: 'source', mountPath: '/source', readOnly: true },
      { name: 'destination', mountPath: '/destination' },
    ],
  };
  const template = {
    // A sidecar would keep the pod from ending.
    metadata: {
      labels: { 'sidecar.istio.io/inject': 'false' },
      annotations: { 'linkerd.io/inject': 'disabled' },
    },
    spec: {
      restartPolicy: 'Never',
      automountServiceAccountToken: false,
      securityContext: { runAsUser: 0, runAsGroup: 0, seccompProfile: { type: 'RuntimeDefault' } },
      // A class that waits for its first consumer makes the volume where this pod runs, so it runs where the writers do.
      nodeSelector: valueAt(pods[0], 'nodeSelector'),
      affinity: { nodeAffinity: valueAt(pods[0], 'affinity.nodeAffinity') },
      tolerations: unique(pods.flatMap((pod) => mapsAt(pod, 'tolerations'))),
      imagePullSecrets: unique(pods.flatMap((pod) => mapsAt(pod, 'imagePullSecrets'))),
      containers: [container],
      volumes: [
        { name: 'source', persistentVolumeClaim: { claimName: copy.name, readOnly: true } },
        { name: 'destination', persistentVolumeClaim: { claimName: copy.to } },
      ],
    },
  };
  const metadata = { ...jobReference(copy).metadata, annotations: { [STATE]: state } };
  return { ...JOB, metadata, spec: { backoffLimit: 0, template } };
}

export const stateOf = (job: KubeObject): string | undefined => annotationOf(job, STATE);

export const imageOf = (job: KubeObject): string | undefined =>
  textAt(job, 'spec.template.spec.containers.0.image');

export function conditionOf(job: KubeObject, type: 'Complete' | 'Failed'): Data | undefined {
  return mapsAt(job, 'status.conditions').find((entry) => entry.type === type && entry.status === 'True');
}

export function isPodOfJob(pod: KubeObject, copy: Copy): boolean {
  const { name } = jobReference(copy).metadata;
  return mapsAt(pod, 'metadata.ownerReferences').some(
    (owner) => owner.kind === JOB.kind && owner.name === name,
  );
}

async function podOf(api: KubeApi, job: KubeObject): Promise<KubeObject | undefined> {
  const pods = await api.list(POD, (pod) => pod, job.metadata.namespace);
  return pods.find((pod) =>
    mapsAt(pod, 'metadata.ownerReferences').some(({ uid }) => uid === textAt(job, 'metadata.uid')),
  );
}

/** Says what a Job that has not ended is doing, or what it waits for. */
export async function progressOf(api: KubeApi, job: KubeObject): Promise<string> {
  const { name, namespace } = job.metadata;
  const pod = await podOf(api, job);
  if (!pod)
    return `The Job ${name} has no pod yet. If that lasts, \`kubectl describe job ${name} --namespace ${namespace}\` says why.`;
  const unscheduled = mapsAt(pod, 'status.conditions').find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  const reason =
    textAt(unscheduled, 'message') ?? textAt(pod, 'status.containerStatuses.0.state.waiting.reason');
  return reason ? `The pod of the Job ${name} has not started (${reason}).` : `The Job ${name} is copying.`;
}

export async function failureOf(api: KubeApi, job: KubeObject, copy: Copy): Promise<Failure> {
  const { name, namespace } = job.metadata;
  const ended = valueAt(await podOf(api, job), 'status.containerStatuses.0.state.terminated');
  if (valueAt(ended, 'exitCode') === IN_USE)
    return new Failure(
      `The claim ${namespace}/${copy.to} has been in use, and a copy would overwrite what was written to it. Both claims are as they were.`,
      `To go on with that data, point the workloads at ${copy.to} by hand. To give it up, run \`kubectl delete job/${name} pvc/${copy.to} --namespace ${namespace}\`, let Argo CD make the claim again, and run this command again.`,
    );
  const lastLine = textAt(ended, 'message')?.trim().split('\n').at(-1);
  const cause = lastLine ?? textAt(conditionOf(job, 'Failed'), 'message') ?? 'no message';
  return new Failure(
    `The Job ${name} has failed, so there is no verified copy: ${cause}`,
    `The claim ${copy.name} is as it was. Read \`kubectl logs job/${name} --namespace ${namespace}\`, and run this command again for another attempt. To give up, delete the Job, and revert the commit that stopped the workloads.`,
  );
}
