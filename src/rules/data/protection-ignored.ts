import { hookOf } from '../../../core/argocd/hooks';
import { withLiveFields } from '../../../core/argocd/ignored';
import { sameData, unique } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import { inBoth, isChanged, latest, type Pair } from '../../../core/fate/transition';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, toResource, type Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { openedExposures, severityOfExposures } from './exposures';

/** The protections on which a later review relies when it lets a removal pass, by the exposure that each closes. */
const PROTECTIONS: Readonly<Record<string, string>> = {
  prune: 'Prune=false',
  delete: 'Delete=false',
  'helm-keep': 'its guard against a cascade',
  reclaim: 'the reclaim policy Retain',
  'when-deleted': 'whenDeleted: Retain',
  'when-scaled': 'whenScaled: Retain',
  cascade: 'the removal of its finalizer',
};

/** The new object as Argo CD compares it: each ignored field has its old value. */
function asCompared({ before, after }: Required<Pair<Resource>>): KubeObject {
  const { object, namespace, owner } = after;
  return owner ? withLiveFields(before.object, object, namespace, owner.object) : object;
}

/** Whether the change makes an object OutOfSync in a way that starts a sync. */
function startsSync(pair: Pair<Resource>, comparison: Comparison): boolean {
  const { before, after } = pair;
  if (hookOf(latest(pair).object)) return false;
  if (!after) return isDestroyed(comparison.fateOf(pair));
  if (!before || before.owner?.target !== after.owner?.target) return true;
  return !sameData(before.object, asCompared({ before, after }));
}

/** Whether a sync of this change applies the ignored fields of the object all the same. */
function appliesIgnoredFields(pair: Required<Pair<Resource>>, comparison: Comparison): boolean {
  const { owner } = pair.after;
  if (owner?.syncOptions.includes('RespectIgnoreDifferences=true')) return false;
  const triggers = owner?.syncOptions.includes('ApplyOutOfSyncOnly=true')
    ? [pair]
    : comparison.objects.filter((other) => latest(other).owner?.target === owner?.target);
  return triggers.some((trigger) => startsSync(trigger, comparison));
}

/** An object as Git wants it and as the cluster keeps it, and the setting that comes between them. */
interface Withheld {
  readonly wanted: KubeObject;
  readonly live: KubeObject;
  readonly cause: string;
  readonly safeWay: string;
}

function withheldBySet({ after }: Required<Pair<Resource>>): Withheld | undefined {
  const { object, generatedBy, partialUpdate } = after;
  if (!generatedBy || !partialUpdate?.generated) return undefined;
  return {
    wanted: partialUpdate.generated,
    live: object,
    cause: `${generatedBy.target} has ${partialUpdate.cause}`,
    safeWay: 'Let the set update that field',
  };
}

function withheldByOwner(pair: Required<Pair<Resource>>, comparison: Comparison): Withheld | undefined {
  const { object, owner } = pair.after;
  const live = isChanged(pair) ? asCompared(pair) : object;
  if (!owner || live === object || appliesIgnoredFields(pair, comparison)) return undefined;
  return {
    wanted: object,
    live,
    cause: `${owner.target} ignores differences in that field`,
    safeWay: 'Narrow those ignoreDifferences to the keys that others write',
  };
}

const BY_HAND = 'Or make the same change to the live object, and waive this.';

function ignoredProtection(pair: Required<Pair<Resource>>, comparison: Comparison): Risk | [] {
  const withheld = withheldBySet(pair) ?? withheldByOwner(pair, comparison);
  if (!withheld) return [];
  const { before, after } = pair;
  const { cluster, namespace, owner } = after;
  const locate: Resource['locate'] = (at) => after.locate(at);
  const typed = (object: KubeObject): Resource => toResource(object, { cluster, locate, namespace, owner });
  const [wanted, live] = [typed(withheld.wanted), typed(withheld.live)];
  const added = openedExposures({ before: wanted, after: before }).map(([[id]]) => id);
  const exposures = openedExposures({ before: wanted, after: live }).filter(
    ([[id]]) => added.includes(id) && id in PROTECTIONS,
  );
  const severity = severityOfExposures(live, exposures, comparison);
  if (!severity) return [];
  const ids = unique(exposures.map(([[id]]) => id));
  const names = ids.flatMap((id) =>
    id === 'helm-keep' && ids.includes('delete') ? [] : (PROTECTIONS[id] ?? []),
  );
  return {
    subject: after,
    states: ids,
    at: [isApplication(after) ? 'sync' : 'annotations'],
    severity,
    message: `The live ${after.target} will not get ${names.join(' and ')}, because ${withheld.cause}. Git would show a protection that the cluster lacks, and the data could be deleted by a later change that passes.`,
    hint: `${withheld.safeWay}, in this change. ${BY_HAND}`,
  };
}

export const protectionIgnored = defineRule('protection-ignored', 'diff', {
  why: "A guard or `Retain` is added, or an Application's finalizer is removed, and the cluster does not get that. Either the `ignoreDifferences` of the syncing Application cover the field, and it has `RespectIgnoreDifferences=true` or nothing else starts a sync; or an ApplicationSet does not update the field. A later review would rely on the protection, and pass a removal that deletes the data.",
  fix: `Stop ignoring that field in the same change. ${BY_HAND}`,
  change: (comparison) => inBoth(comparison.objects).flatMap((pair) => ignoredProtection(pair, comparison)),
});
