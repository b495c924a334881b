import { posix } from 'node:path';
import pLimit from 'p-limit';
import { asApplication } from '../../../core/argocd/application';
import { Failure } from '../../../core/errors';
import { liveSubject } from '../../../core/model/live-cluster';
import { isApplication } from '../../../core/model/resource';
import { APP_PROJECT, APPLICATION, NAMESPACE, reference } from '../../load/live/api';
import { configOf, type Manifest } from '../synth/desired';
import { awaitsSync, DONE, examine, type Examination } from './examine';
import { applyFinding, type Rollout } from './state';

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
  // If the user may not read the namespace, the dry run of the first project shows whether it exists.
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
  journal.findings.push(applyFinding('wrong-cluster', liveSubject(cluster), { message, hint }));
}

/** Examines an object, and adds the findings that only matter before the first write. */
async function checkManifest(rollout: Rollout, manifest: Manifest): Promise<Examination> {
  const { clusters, options } = rollout;
  const examination = await examine(clusters, manifest);

  const findings = [...(examination.findings ?? [])];
  if (options.unpushed && awaitsSync(examination)) {
    const message = `Argo CD already syncs ${manifest.target} from Git, and would undo the change.`;
    const hint = 'Push the change, and run without --unpushed.';
    findings.push(applyFinding('tracked-by-argocd', manifest, { message, hint }));
  }
  const project = isApplication(manifest) && configOf(rollout, manifest)?.project?.existing;
  if (project && !(await clusters.argocd.get(reference(APP_PROJECT, project, manifest.namespace)))) {
    const message = `The cluster has no AppProject ${project}.`;
    const hint = 'Create it, or remove project.existing to have one generated.';
    findings.push(applyFinding('missing-project', manifest, { at: ['project', 'existing'], message, hint }));
  }
  return { ...examination, findings };
}

export async function preflight(rollout: Rollout, manifests: readonly Manifest[]): Promise<void> {
  await requireArgocd(rollout);
  await checkRoot(rollout);
  const limit = pLimit(AT_ONCE);
  const checks = Promise.all(manifests.map((manifest) => limit(checkManifest, rollout, manifest)));
  for (const { manifest, action, live, lacks, findings = [] } of await checks.finally(limit.clearQueue)) {
    const uncheckedReason =
      lacks && `The dry run could not try the object, because the cluster lacks ${lacks} so far.`;
    rollout.journal.note(manifest, { seen: live, uncheckedReason }, ...findings);
    if (rollout.options.dryRun || action === 'conflict')
      rollout.journal.note(manifest, { action: PLANNED[action] });
  }
}
