import { posix } from 'node:path';
import pLimit from 'p-limit';
import { textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Finding } from '../../../core/finding';
import type { GeneratedFile } from '../../load/generated/files';
import { reference } from '../../load/live/api';
import { isRefusal } from '../../load/live/errors';
import { APP_PROJECT, APPLICATION, NAMESPACE } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { configOf, isApplication, liveSubject, syncedBy } from '../live/desired';
import { examine, lagsBehind, type Examination } from './examine';
import type { Job } from './job';

const AT_ONCE = 4;

async function requireArgocd({ desired, clusters: { argocd } }: Job): Promise<void> {
  const hint =
    'Install Argo CD first. If it runs in another cluster, set argocd.destination and --argocd-context.';
  for (const kind of [APPLICATION, APP_PROJECT]) {
    if (!(await argocd.serves(kind)))
      throw new Failure(`The cluster lacks Argo CD's CRD for ${kind.kind}.`, hint);
  }
  const { namespace } = desired.facts.argocd;
  // For a user who may not read the namespace, the dry run of the first project tells.
  const found = await argocd.get(reference(NAMESPACE, namespace)).catch((error: unknown) => {
    if (isRefusal(error, 403)) return true;
    throw error;
  });
  if (!found) {
    const message = `The cluster lacks Argo CD's namespace ${namespace}.`;
    throw new Failure(message, 'Install Argo CD first, or correct argocd.namespace.');
  }
}

/** A root that reads the folder of another cluster gives a mistaken context away. */
async function wrongCluster({ desired, clusters }: Job): Promise<Finding[]> {
  const { name, argocd } = desired.facts;
  const root = await clusters.argocd.get(
    reference(APPLICATION, syncedBy(desired, { folder: 'root' }), argocd.namespace),
  );
  const path = textAt(root, 'spec.source.path');
  if (root === undefined || path === undefined || posix.basename(path) === name) return [];
  return [
    legacyFinding('wrong-cluster', liveSubject(desired), {
      message: `The Application ${root.metadata.name} there syncs ${path}, so this is not the cluster ${name}.`,
      hint: `Check the context. If the cluster was renamed, change the path of ${root.metadata.name} by hand first.`,
    }),
  ];
}

async function missingProject({ desired, clusters }: Job, { resource }: GeneratedFile): Promise<Finding[]> {
  const existing = isApplication(resource) ? configOf(desired, resource)?.project?.existing : undefined;
  if (existing === undefined) return [];
  if (await clusters.argocd.get(reference(APP_PROJECT, existing, desired.facts.argocd.namespace))) return [];
  return [
    legacyFinding('missing-project', resource, {
      at: ['project', 'existing'],
      message: `The cluster has no AppProject ${existing}.`,
      hint: 'Create it, or remove project.existing to have one generated.',
    }),
  ];
}

function unpushedChange({ pushed }: Job, { resource }: GeneratedFile, examination: Examination): Finding[] {
  if (pushed !== undefined || !lagsBehind(examination)) return [];
  return [
    legacyFinding('tracked-by-argocd', resource, {
      message: 'Argo CD already syncs this object from Git, and would undo the change.',
      hint: 'Push the change, and run without --unpushed.',
    }),
  ];
}

/** Everything that can be known before the first write. */
export async function preflight(job: Job, files: readonly GeneratedFile[]): Promise<void> {
  const { desired, clusters, journal } = job;
  await requireArgocd(job);
  journal.report(await wrongCluster(job));
  const limit = pLimit(AT_ONCE);
  const check = async (file: GeneratedFile): Promise<[GeneratedFile, Examination, Finding[]]> => {
    const examination = await examine(desired, clusters, file);
    return [
      file,
      examination,
      [...unpushedChange(job, file, examination), ...(await missingProject(job, file))],
    ];
  };
  const results = await Promise.all(files.map((file) => limit(check, file))).finally(() =>
    limit.clearQueue(),
  );
  for (const [file, examination, more] of results) {
    journal.examined(file, examination);
    journal.report(more);
  }
}
