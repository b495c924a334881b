import { firstMerge, TAKE_REPLACE_OFF } from '../../../core/advice';
import { hookOf } from '../../../core/argocd/hooks';
import { SERVER_SIDE, syncOptionsOf, waveOf } from '../../../core/argocd/names';
import { formatPath, unique } from '../../../core/data';
import { applyModeOf, applyRefusal, removedFields } from '../../../core/fate/applying';
import { describeOutcome, type Cause, type Outcome } from '../../../core/fate/outcome';
import { identityOf, latest, type Pair } from '../../../core/fate/transition';
import { hasGeneratedName } from '../../../core/kubernetes/generated-name';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isProject, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation, type Risk } from '../../../core/model/rule';
import { refusedObjects } from '../schemas/api-refusals';
import { isInTypeScript, propsToPaste, referenceTo } from './additions';

const HINTS: Partial<Record<Cause, string>> = {
  'too-large':
    "Add ServerSideApply=true to its Application's sync options. In a cluster file that is sync: { options: [ServerSideApply=true] }.",
  'force-with-server-side':
    'Remove Force=true. Only for an object that may be deleted and made again, give it the sync option ServerSideApply=false instead, and keep that after Force=true has gone.',
  'replace-refused': `Do without Replace=true, and never add Force=true, which would delete the object. ${TAKE_REPLACE_OFF}`,
  'would-empty':
    'Keep one of its objects. To have all of them deleted, with any data that they hold, set allowEmpty in its automated sync.',
};

function refusal(subject: Resource, outcome: Outcome | undefined): Risk[] {
  const hint = outcome && HINTS[outcome.cause];
  if (!hint) return [];
  const message = `${subject.target} ${describeOutcome(outcome)}.`;
  return [{ subject, states: [outcome.cause], message, hint }];
}

/** Server-side apply is the certain way out, unless the user has turned it off or it would make another object fail. */
function withServerSideApply(risk: Risk, resource: Resource, cluster: Cluster): Risk {
  const { owner } = resource;
  if (!owner || risk.states?.[0] !== 'too-large') return risk;
  if (owner.component && isInTypeScript(owner))
    return { ...risk, hint: propsToPaste(owner, 'sync', [['options', [SERVER_SIDE]]]) };
  const isOff = [...owner.syncOptions, ...syncOptionsOf(resource.object)].some((option) =>
    option.startsWith('ServerSideApply='),
  );
  const isForced = (other: Resource): boolean =>
    other.owner?.object === owner.object && applyModeOf(other).isForced;
  if (isOff || cluster.resources.some(isForced)) return risk;
  const place = owner.component
    ? { to: owner.component.name, path: ['sync', 'options'] }
    : { to: referenceTo(owner), path: ['spec', 'syncPolicy', 'syncOptions'] };
  return { ...risk, addition: { ...place, items: [SERVER_SIDE] } };
}

/** Argo CD names a hook by itself. Any other object needs a name to be applied. With Replace=true it is created instead. */
function missingName(subject: Resource): Observation[] {
  if (!hasGeneratedName(subject.object) || hookOf(subject.object) || applyModeOf(subject).isReplaced)
    return [];
  const message = `${subject.target} has generateName and no name, and is no hook. Argo CD cannot apply it.`;
  return [{ subject, message, hint: 'Give it a name. If it is meant to run at every sync, make it a hook.' }];
}

function fieldsThatStay({ before, after }: Required<Pair<Resource>>): Risk {
  const fields = unique(removedFields(before.object, after.object).map(formatPath));
  const message = `${after.target} keeps ${fields.join(', ')} in the cluster: a client-side apply removes only what an earlier one has recorded, and this is the first.`;
  const hint = `Before you remove the field, ${firstMerge('switches to client-side apply and also edits this object, for example with a new label')}. An option of the Application alone starts no sync.`;
  return { subject: after, states: [fields, 'fields-stay'], message, hint };
}

/** A finalizer blocks a project's deletion while an Application refers to it, and a sync waits for that deletion. */
function stuckProject(project: Resource, comparison: Comparison): Risk[] {
  const { name, object, owner } = project;
  const user = comparison.after.applications.find((application) => application.project === name);
  if (user) {
    const message = `AppProject ${name} leaves Git and is pruned, but ${user.target} still names it.`;
    const hint = 'Keep the project, or name one that is managed elsewhere and has another name.';
    return [{ subject: user, states: [name, 'project-removed'], at: ['project'], message, hint }];
  }
  const isPrunedLast = [...(owner?.syncOptions ?? []), ...syncOptionsOf(object)].includes('PruneLast=true');
  const leaver = comparison.before.applications
    .flatMap((application) => (application.project === name && comparison.pairOf(application).after) || [])
    .find((resource) => waveOf(resource.object) > waveOf(object));
  if (!leaver || isPrunedLast || !object.metadata.finalizers?.length) return [];
  const message = `The sync never ends: it waits for AppProject ${name} to go before it updates ${leaver.target}, which holds the project back.`;
  const hint = `To remove the project, ${firstMerge('sets PruneLast=true on the Application that syncs both')}. For a generated cluster, an upgrade of Stowage sets it on the root.`;
  return [{ subject: leaver, states: [name, 'project-first'], at: ['project'], message, hint }];
}

export const syncRefused = defineRule('sync-refused', 'synth', {
  judgesRenders: true,
  why: "The object cannot be applied, so the change does not reach the cluster. Either the API server refuses it: for its kind or API version, a missing field, a wrong type or value, a mount without its volume, or an unknown field in a server-side apply. Or Argo CD cannot apply it: it is too large for a client-side apply, its sync options exclude each other, or its project prevents it. It is a warning for what may be newer than Stowage's schemas, and for what seems to be a partial object under `ServerSideApply=true`.",
  fix: 'The finding names the field, the sync option, or the change to merge first.',
  cluster: (cluster) => [
    ...cluster.resources
      .filter(({ owner, object }) => owner && hookOf(object)?.runsAtSync !== false)
      .flatMap((resource) => [
        ...refusal(resource, applyRefusal(resource, cluster.facts.argocd.version)).map((risk) =>
          withServerSideApply(risk, resource, cluster),
        ),
        ...missingName(resource),
      ]),
    ...refusedObjects(cluster),
  ],
  change(comparison) {
    const risks = comparison.objects.flatMap(({ before, after }) => {
      const outcome = comparison.fateOf({ before, after });
      if (before && after && outcome?.cause === 'fields-stay') return fieldsThatStay({ before, after });
      if (before && isProject(before) && outcome?.fate === 'deleted') return stuckProject(before, comparison);
      // An Application that would be left empty is one finding, and not one for each object.
      return refusal(after ?? comparison.pairOf(before?.owner).after ?? latest({ before }), outcome);
    });
    return unique(risks, ({ subject }) => identityOf(subject as Resource));
  },
});
