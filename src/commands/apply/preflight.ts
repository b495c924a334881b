import { posix } from 'node:path';
import pLimit from 'p-limit';
import { asApplication } from '../../../core/argocd/application';
import { Failure } from '../../../core/errors';
import { finding, type Finding } from '../../../core/finding';
import { liveSubject } from '../../../core/model/live-cluster';
import { isApplication } from '../../../core/model/resource';
import { APP_PROJECT, APPLICATION, NAMESPACE, reference } from '../../load/live/api';
import { APPLY_RULES } from '../../rules/tables/apply';
import { configOf, type Manifest } from '../synth/desired';
import { DONE, examine, awaitsSync } from './examine';
import type { Rollout } from './state';
import type { JournalEntry } from './journal';

const AT_ONCE = 4;
const PLANNED = { ...DONE, create: 'would create', update: 'would update', later: 'not checked' };

async function requireArgocd({ cluster, clusters: { argocd } }: Rollout): Promise<void> {
  const hint =
    'Install Argo CD first. If it runs in another cluster, set argocd.destination and --argocd-context.';
  for (const kind of [APPLICATION, APP_PROJECT]) {
    if (!(await argocd.serves(kind)))
      throw new Failure(`The cluster lacks Argo CD's CRD for ${kind.kind}.`, hint);
  }
  const { namespace } = cluster.facts.argocd;
  // For a user who may not read the namespace, the dry run of the first project tells.
  if (await argocd.mayHave(reference(NAMESPACE, namespace))) return;
  const message = `The cluster lacks Argo CD's namespace ${namespace}.`;
  throw new Failure(message, 'Install Argo CD first, or correct argocd.namespace.');
}

/** If the live root syncs the folder of another cluster, the user has chosen the wrong context. */
async function checkRoot({ cluster, clusters, journal }: Rollout): Promise<void> {
  const root = cluster.applications.find(({ syncsItself }) => syncsItself);
  const live = root && (await clusters.argocd.get(root.object));
  const path = live && asApplication(live).sources[0]?.path;
  if (!root || path === undefined || posix.basename(path) === cluster.facts.name) return;
  const message = `The Application ${root.name} there syncs ${path}, so this is not the cluster ${cluster.facts.name}.`;
  const hint = `Check the context. If the cluster was renamed, change the path of ${root.name} by hand first.`;
  journal.findings.push(finding(APPLY_RULES['wrong-cluster'], liveSubject(cluster), { message, hint }));
}

async function checkManifest(
  rollout: Rollout,
  manifest: Manifest,
): Promise<[Partial<JournalEntry>, Finding[]]> {
  const { clusters, options } = rollout;
  const examination = await examine(clusters, manifest);
  const { action, live, lacks } = examination;
  const findings = [...(examination.findings ?? [])];
  if (options.unpushed && awaitsSync(examination)) {
    const message = `Argo CD already syncs ${manifest.target} from Git, and would undo the change.`;
    const hint = 'Push the change, and run without --unpushed.';
    findings.push(finding(APPLY_RULES['tracked-by-argocd'], manifest, { message, hint }));
  }
  const project = isApplication(manifest) && configOf(rollout, manifest)?.project?.existing;
  if (project && !(await clusters.argocd.get(reference(APP_PROJECT, project, manifest.namespace)))) {
    const message = `The cluster has no AppProject ${project}.`;
    const hint = 'Create it, or remove project.existing to have one generated.';
    findings.push(
      finding(APPLY_RULES['missing-project'], manifest, { at: ['project', 'existing'], message, hint }),
    );
  }
  const uncheckedReason =
    lacks && `The dry run could not try the object, because the cluster lacks ${lacks} so far.`;
  const isFinal = options.dryRun || action === 'conflict';
  return [{ seen: live, uncheckedReason, ...(isFinal && { action: PLANNED[action] }) }, findings];
}

/** Checks everything that can be known before the first write. */
export async function preflight(rollout: Rollout, manifests: readonly Manifest[]): Promise<void> {
  await requireArgocd(rollout);
  await checkRoot(rollout);
  const limit = pLimit(AT_ONCE);
  const checks = manifests.map((manifest) =>
    limit(async () => [manifest, ...(await checkManifest(rollout, manifest))] as const),
  );
  const results = await Promise.all(checks).finally(() => limit.clearQueue());
  for (const [manifest, change, findings] of results) rollout.journal.note(manifest, change, ...findings);
}
