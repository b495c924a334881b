import { setMaxListeners } from 'node:events';
import { canonical } from '../../../core/data';
import { parametersOf } from '../../../core/kubernetes/storage-class';
import type { GeneratedFile } from '../../load/generated/files';
import { reference } from '../../load/live/api';
import { homeOf, type Clusters } from '../../load/live/connect';
import { isDenial, Refused } from '../../load/live/errors';
import { APPLICATION } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { isApplication, syncedBy } from '../live/desired';
import { classDifferences, describeDifferences, isClass } from '../live/differences';
import { isAutomated } from '../live/readiness';
import { LAST_APPLIED } from '../live/redact';
import { rejection } from './conflicts';
import { examine, lagsBehind, type Examination } from './examine';
import type { Job } from './job';
import { poll } from './poll';
import { requestRefresh, timedOut, waitForApplication } from './wait';

type Placed = readonly [GeneratedFile, Examination];

/** A client-side apply removes only what an earlier one has recorded, and another tool's class has no such record. */
async function recordParameters(
  { destination }: Clusters,
  { resource }: GeneratedFile,
  { live }: Examination,
): Promise<boolean> {
  const parameters = live ? parametersOf(live) : {};
  if (Object.keys(parameters).every((key) => Object.hasOwn(parametersOf(resource.object), key))) return false;
  await destination.annotate(resource.object, LAST_APPLIED, canonical({ ...resource.object, parameters }));
  return true;
}

/** Examines afresh, because Argo CD may have taken the object over since the dry run. */
async function write({ desired }: Job, clusters: Clusters, file: GeneratedFile): Promise<Examination> {
  const { resource, text } = file;
  const examination = await examine(desired, clusters, file);
  const hasRecorded =
    examination.action === 'recreate' && (await recordParameters(clusters, file, examination));
  if (hasRecorded || lagsBehind(examination))
    await requestRefresh(
      clusters.argocd,
      reference(APPLICATION, syncedBy(desired, resource), desired.facts.argocd.namespace),
    );
  if (examination.action !== 'create' && examination.action !== 'update') return examination;
  try {
    return { ...examination, expected: await homeOf(clusters, resource).apply(resource.object, text) };
  } catch (error) {
    if (!(error instanceof Refused) || isDenial(error)) throw error;
    return { ...examination, action: 'conflict', findings: [rejection(resource, error)] };
  }
}

async function place(job: Job, file: GeneratedFile): Promise<Examination> {
  const { value, waitingFor } = await poll(job, file.resource, async (clusters) => {
    const examination = await write(job, clusters, file);
    return { value: examination, waitingFor: examination.lacks && `the cluster lacks ${examination.lacks}` };
  });
  job.journal.placed(file, value);
  if (waitingFor) job.journal.settled(file, 'timed out', timedOut(job, file.resource, waitingFor));
  return value;
}

/** Side by side, since none of a stage depends on another. The first failure ends the other waits. */
async function waitForAll(job: Job, applications: readonly Placed[]): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([job.signal, failure.signal]);
  setMaxListeners(0, signal);
  const errors: unknown[] = [];
  const wait = async ([file, examination]: Placed): Promise<void> => {
    if (!isAutomated(file.resource.object))
      return job.journal.unverified(file, 'It has no automated sync, so nobody waited for it.');
    try {
      if (!(await waitForApplication({ ...job, signal }, file, examination))) failure.abort();
    } catch (error) {
      if (!failure.signal.aborted) errors.push(error);
      else if (errors.length === 0)
        job.journal.unverified(file, 'The wait ended when another Application failed.');
      failure.abort();
    }
  };
  await Promise.all(applications.map(wait));
  if (errors.length > 0) throw errors[0];
}

async function readBack(job: Job, [file, { action }]: Placed): Promise<void> {
  const { resource } = file;
  if (action === 'recreate' && job.pushed === undefined)
    return job.journal.unverified(file, 'Argo CD replaces the class once the change is pushed.');
  const { value: live } = await poll(job, resource, async ({ destination }) => ({
    value: await destination.get(resource.object),
  }));
  job.journal.saw(file, live);
  const found = live && classDifferences(resource.object, live);
  if (found?.length === 0) return job.journal.settled(file, 'in step');
  const message = found
    ? `Read back, the class differs: ${describeDifferences(found)}.`
    : 'Read back, the class is not there.';
  const hint = 'Find what else writes the class, such as an admission webhook or a chart, and stop it.';
  job.journal.settled(
    file,
    found ? 'drifted' : 'missing',
    legacyFinding('class-mismatch', resource, { message, hint }),
  );
}

/** Stops at the first error: what comes later may depend on what failed. */
export async function rollOut(job: Job, stages: readonly (readonly GeneratedFile[])[]): Promise<void> {
  const placed: Placed[] = [];
  const run = async (stage: readonly GeneratedFile[]): Promise<void> => {
    const start = placed.length;
    for (const file of stage) if (!job.journal.hasFailed) placed.push([file, await place(job, file)]);
    if (job.journal.hasFailed) return;
    await waitForAll(
      job,
      placed.slice(start).filter(([{ resource }]) => isApplication(resource)),
    );
  };
  const isRoot = (stage: readonly GeneratedFile[]): boolean =>
    stage.some(({ resource }) => resource.folder === 'root' && isApplication(resource));

  for (const stage of stages.filter((one) => !isRoot(one))) await run(stage);
  if (job.journal.hasFailed) return;
  // Only now has Argo CD had its turn with the classes that were left to it.
  for (const one of placed) if (isClass(one[0].resource.object)) await readBack(job, one);
  for (const stage of stages.filter(isRoot)) await run(stage);
}
