import { syncOptionsOf, SYNC_WAVE } from '../../../core/argocd/names';
import { formatPath, unique } from '../../../core/data';
import { annotationOf } from '../../../core/kubernetes/object';
import { asApplication, isArgocd } from '../../../core/argocd/application';
import { removedFields } from '../../../core/fate/applying';
import { describeOutcome } from '../../../core/fate/outcome';
import { latest } from '../../../core/fate/transition';
import type { Resource } from '../../../core/cluster';
import type { Finding } from '../../../core/finding';
import { refusal, unstableNames } from '../rendered/unsyncable';
import type { ClusterPairs } from '../../../core/comparison';
import { risk } from './risk';

/** Changes that do not land. An immutable field has a rule of its own. */
export function refusedChanges({ objects, fateOf }: ClusterPairs): Finding[] {
  const findings = objects.flatMap((pair): Finding[] => {
    const [outcome, subject] = [fateOf(pair), latest(pair)];
    if (outcome?.cause === 'fields-stay' && pair.before) {
      const fields = unique(removedFields(pair.before.object, subject.object).map(formatPath));
      return [
        risk('sync-refused', subject, [fields, outcome.cause], {
          message: `${subject.target} keeps ${fields.join(', ')} in the cluster. It ${describeOutcome(outcome).replace('because', 'but')}.`,
          hint: 'Merge the change to client-side apply first, as an upgrade of Stowage makes it, and remove the field after it has synced.',
        }),
      ];
    }
    if (outcome?.fate !== 'refused' || outcome.cause === 'immutable') return [];
    const hint = 'Allow it in the project. `stowage check` gives the lines.';
    const detail = refusal(subject, outcome);
    return outcome.cause === 'denied'
      ? [risk('project-denied', subject, [undefined, outcome.cause], { ...detail, hint })]
      : [risk('sync-refused', subject, [undefined, outcome.cause], detail)];
  });
  return [...findings, ...unstableNames(objects.flatMap(({ after }) => after ?? []))];
}

const waveOf = ({ object }: Resource): number => Number(annotationOf(object, SYNC_WAVE)) || 0;

/** A project's finalizer holds it while an Application names it, and a sync waits for what it has pruned. */
export function stuckProjects({ objects, fateOf }: ClusterPairs): Finding[] {
  const applications = objects.filter((pair) => pair.after && isArgocd(pair.after.object, 'Application'));
  return objects.flatMap((pair) => {
    const project = pair.before;
    if (!project || !isArgocd(project.object, 'AppProject') || fateOf(pair)?.fate !== 'deleted') return [];
    const { name, finalizers = [] } = project.object.metadata;
    const uses = (one?: Resource): boolean => one !== undefined && asApplication(one.object).project === name;
    const user = applications.find(({ after }) => uses(after))?.after;
    if (user) {
      return risk('sync-refused', user, [name, 'project-removed'], {
        at: ['project'],
        message: `AppProject ${name} leaves Git and is pruned, but ${user.target} still names it.`,
        hint: 'Keep the project, or name one that is managed elsewhere and has another name.',
      });
    }
    const inherited = project.owner ? asApplication(project.owner.object).syncOptions : [];
    const isPrunedLast = [...inherited, ...syncOptionsOf(project.object)].includes('PruneLast=true');
    const leaver = applications.find(
      ({ before, after }) => uses(before) && after && waveOf(after) > waveOf(project),
    );
    if (!leaver || isPrunedLast || finalizers.length === 0) return [];
    return risk('sync-refused', latest(leaver), [name, 'project-first'], {
      at: ['project'],
      message: `The sync never ends: it waits for AppProject ${name} to go before it updates ${latest(leaver).target}, which holds the project back.`,
      hint: 'First merge PruneLast=true for the Application that syncs both. An upgrade of Stowage sets it on the root.',
    });
  });
}
