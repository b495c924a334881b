import { setMaxListeners } from 'node:events';
import { canonical } from '../../../core/data';
import { LAST_APPLIED, type KubeObject } from '../../../core/kubernetes/object';
import { asStorageClass } from '../../../core/kubernetes/storage-class';
import { classDrift, describeDrift } from '../../../core/model/live-cluster';
import { isApplication, isClass } from '../../../core/model/resource';
import { livesWithArgocd } from '../../generate/files';
import type { KubeApi } from '../../load/live/api';
import type { Clusters } from '../../load/live/connect';
import { isAboutObject } from '../../load/live/errors';
import { homeOf, type Manifest } from '../synth/desired';
import { awaitsSync, DONE, examine, rejection, syncerOf, type Examination } from './examine';
import { inStages } from './order';
import type { Rollout } from './state';
import { poll, reportTimeout, requestRefresh, waitForApplication } from './wait';

const NOT_AUTOMATED = 'The Application has no automated sync, so nobody waited for it.';
const WAIT_CUT_SHORT = 'The wait ended when another Application failed.';

const isWrite = ({ action }: Examination): boolean => action === 'create' || action === 'update';

function reportUnchecked({ journal }: Rollout, manifest: Manifest, uncheckedReason: string): void {
  journal.announce(manifest, { result: 'not checked', uncheckedReason });
}

/** A client-side apply removes only what an earlier client-side apply has recorded, and another tool's class has no such record. */
async function recordParameters(api: KubeApi, desired: KubeObject, live: KubeObject): Promise<boolean> {
  const parameters = asStorageClass(live).parameters;
  if (Object.keys(parameters).every((key) => Object.hasOwn(asStorageClass(desired).parameters, key)))
    return false;
  await api.annotate(desired, LAST_APPLIED, canonical({ ...desired, parameters }));
  return true;
}

/** Examines the object again, because Argo CD may have taken it over since the dry run. */
async function write(clusters: Clusters, manifest: Manifest): Promise<Examination> {
  const api = homeOf(clusters, manifest);
  const examination = await examine(clusters, manifest);
  const { action, live } = examination;
  const hasRecorded = action === 'recreate' && live && (await recordParameters(api, manifest.object, live));
  if (hasRecorded || awaitsSync(examination))
    await requestRefresh(clusters.argocd, syncerOf(manifest).object);
  if (!isWrite(examination)) return examination;
  try {
    return { ...examination, expected: await api.apply(manifest.object, manifest.text) };
  } catch (error) {
    if (!isAboutObject(error)) throw error;
    return { ...examination, action: 'conflict', findings: [rejection(manifest, error)] };
  }
}

/** Waits for a CRD or a namespace that is not there yet. */
async function applyManifest(rollout: Rollout, manifest: Manifest): Promise<Examination> {
  const { waitingFor, examination } = await poll(rollout, manifest, async (clusters) => {
    const tried = await write(clusters, manifest);
    return { examination: tried, waitingFor: tried.lacks && `the cluster lacks ${tried.lacks}` };
  });
  const { action, live, expected, findings = [] } = examination;
  const isWritten = isWrite(examination);
  const seen = isWritten ? expected : live;
  const change = { action: DONE[action], isWritten, seen, uncheckedReason: undefined };
  rollout.journal.announce(manifest, change, ...findings);
  if (waitingFor) reportTimeout(rollout, manifest, waitingFor);
  return examination;
}

/** Waits for all Applications of a stage at once, since none depends on another. The first failure ends all waits. */
async function waitForStage(rollout: Rollout, stage: readonly Examination[]): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([rollout.signal, failure.signal]);
  setMaxListeners(0, signal);
  const errors: unknown[] = [];
  const wait = async (examination: Examination): Promise<void> => {
    const { manifest } = examination;
    if (!livesWithArgocd(manifest) || !isApplication(manifest)) return;
    if (!manifest.automated) return reportUnchecked(rollout, manifest, NOT_AUTOMATED);
    try {
      if (await waitForApplication({ ...rollout, signal }, examination)) return;
    } catch (error) {
      if (!failure.signal.aborted) errors.push(error);
      else if (errors.length === 0) reportUnchecked(rollout, manifest, WAIT_CUT_SHORT);
    }
    failure.abort();
  };
  await Promise.all(stage.map(wait));
  if (errors.length > 0) throw errors[0];
}

async function readBack(rollout: Rollout, { manifest, action }: Examination): Promise<void> {
  const { object, target } = manifest;
  if (action === 'recreate' && rollout.options.unpushed)
    return reportUnchecked(rollout, manifest, 'Argo CD replaces the class once the change is pushed.');
  const { live } = await poll(rollout, manifest, async ({ destination }) => ({
    live: await destination.get(object),
  }));
  const drift = live && classDrift(object, live);
  rollout.journal.note(manifest, { seen: live });
  if (drift?.length === 0) return rollout.journal.announce(manifest, { result: 'in step' });
  rollout.journal.fail(manifest, drift ? 'drifted' : 'missing', 'class-mismatch', {
    message: drift
      ? `Read back, ${target} differs: ${describeDrift(drift)}.`
      : `Read back, ${target} is not there.`,
    hint: 'Find what else writes the class, such as an admission webhook or a chart, and stop it.',
  });
}

/** Stops at the first error: what comes later may depend on what failed. */
export async function rollOut(rollout: Rollout, manifests: readonly Manifest[]): Promise<void> {
  const applied: Examination[] = [];
  const applyStage = async (stage: readonly Manifest[]): Promise<void> => {
    for (const manifest of stage)
      if (!rollout.journal.hasFailed) applied.push(await applyManifest(rollout, manifest));
    const ofStage = applied.filter(({ manifest }) => stage.includes(manifest));
    if (!rollout.journal.hasFailed) await waitForStage(rollout, ofStage);
  };
  for (const stage of inStages(manifests.filter(({ owner }) => owner))) await applyStage(stage);
  if (rollout.journal.hasFailed) return;
  // Argo CD has synced the classes that were left to it only at this point.
  for (const examination of applied) if (isClass(examination.manifest)) await readBack(rollout, examination);
  // The root, which nothing else owns, takes over.
  await applyStage(manifests.filter(({ owner }) => !owner));
}
