import { formatPath, groupBy, toPath } from '../../../core/data';
import { inBoth } from '../../../core/fate/transition';
import type { Detail } from '../../../core/finding';
import { normalPath } from '../../../core/kubernetes/normal-form';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { HIDDEN } from '../../../core/text';
import type { StorageSetting } from '../../../systems/common/system';
import { itemsOf, setupsOf, type ClusterSetup, type LocatedSetup } from './setups';

/** The values of one release or object on both sides of a change, and the settings to compare in them. */
export interface ComparedSettings {
  readonly before?: LocatedSetup;
  readonly after: LocatedSetup;
  readonly settings: readonly StorageSetting[];
  /** Whether it is enough to report `immutable-field` if the API server refuses the change. */
  readonly mayBeRefused?: boolean;
}

interface SettingChange extends Omit<ComparedSettings, 'before' | 'settings'> {
  readonly setting: StorageSetting;
  readonly oldItems: readonly string[];
  readonly newItems: readonly string[];
  /** The rest of a sentence that begins with the setting, such as `is turned on`. */
  readonly event: string;
}

/** Pairs each setup of a storage system after a change with the matching setup before it. */
const setupPairs = once((comparison: Comparison): { before?: ClusterSetup; after: ClusterSetup }[] => {
  const newSetups = setupsOf(comparison.after);
  return newSetups.map((after) => {
    const { subject, storage, chart, prefix } = after;
    const oldSubject =
      'object' in subject
        ? comparison.pairOf(subject).before
        : [...comparison.renamed, ...comparison.releases].find((pair) => pair.after === subject)?.before;
    const isLike = (setup: ClusterSetup): boolean =>
      setup.storage === storage && setup.chart?.name === chart?.name;
    const candidates = setupsOf(comparison.before).filter(
      (setup) => isLike(setup) && setup.subject === oldSubject,
    );
    const siblings = newSetups.filter((setup) => isLike(setup) && setup.subject === subject);
    // When a chart becomes a dependency of a wrapper chart, its values move under a key.
    const isOnly = candidates.length === 1 && siblings.length === 1;
    return { before: candidates.find((candidate) => isOnly || candidate.prefix?.[0] === prefix?.[0]), after };
  });
});

/** One group of settings in each setup of a known storage system. */
export function systemSettings(comparison: Comparison, group: 'backend' | 'names'): ComparedSettings[] {
  return setupPairs(comparison).map((pair) => ({
    ...pair,
    settings: pair.after.storage[group] ?? [],
    mayBeRefused: true,
  }));
}

function nameOf({ setting, after: { subject, prefix = [] } }: SettingChange): string {
  const name = formatPath([...prefix, ...toPath(setting.key)]);
  // In an object, the setting lacks the parent keys that it has in the chart's values.
  const nameInObject = setting.option ?? name.replace(/^(driver\.config|\w+)\./, '');
  return setting.label ?? ('object' in subject ? nameInObject : name);
}

/** Combines into one finding the settings of a release or object that change with the same effect. */
function toRisks(changes: readonly SettingChange[]): Risk[] {
  // A value and the objects that are rendered from it show the same change. The value comes first.
  const copies = groupBy(changes, ({ after: { release, subject }, setting, newItems }) => {
    const { target, namespace } = release ?? subject;
    return JSON.stringify([target, namespace, setting.key, newItems]);
  });
  const groups = groupBy(copies.values(), ([{ after, setting }]) =>
    [after.subject.target, after.subject.namespace, setting.effect].join(' '),
  );
  return [...groups.values()].map((group) => {
    const [[{ after, setting }]] = group;
    const { subject, prefix = [] } = after;
    const distinct = group.map(([change]) => change);
    const events = distinct.map((change) => `${nameOf(change)} ${change.event}`).join(', and ');
    const path = [...('object' in subject ? [] : ['values']), ...prefix, ...toPath(setting.key)];
    return {
      subject,
      states: distinct.map((change) => [change.setting.key, change.oldItems, change.newItems]),
      at: setting.prop && after.release?.application.component ? [setting.prop] : path,
      severity: setting.severity,
      message: `${'object' in subject ? `In ${subject.target}, ` : ''}${events}. ${setting.effect}`,
      hint: setting.safeWay,
      supersededBy: group
        .flat()
        .filter((change) => change.mayBeRefused && 'object' in change.after.subject)
        .map((change) => ({ rule: 'immutable-field', subject: change.after.subject })),
    };
  });
}

/** Reports each setting that loses an item. Existing volumes depend on the old items, so gaining one is harmless. */
export function lostItems(compared: readonly ComparedSettings[], { masker }: Comparison): Risk[] {
  const changes = compared.flatMap(({ before, after, settings, mayBeRefused }) =>
    settings.flatMap((setting) => {
      const oldItems = before && itemsOf(setting, before);
      const newItems = itemsOf(setting, after);
      if (!oldItems || !newItems) return [];
      if (oldItems.every((item) => newItems.map(normalPath).includes(normalPath(item)))) return [];
      const showItem = (item: string): string =>
        masker.show(setting.describe?.(item) ?? item, toPath(setting.key));
      const [from, to] = [oldItems, newItems].map(
        (items) => items.filter(Boolean).map(showItem).join(', ') || 'nothing',
      );
      const event = `changes from ${from} to ${to}`;
      const isSecret = event.includes(HIDDEN) || ('kind' in after.subject && after.subject.kind === 'Secret');
      return { after, setting, oldItems, newItems, mayBeRefused, event: isSecret ? 'changes' : event };
    }),
  );
  return toRisks(changes);
}

/** A property of a release whose change is a risk. It is compared only where both sides have it. */
interface ReleaseProperty extends Pick<Detail, 'hint' | 'at'> {
  readonly name: string;
  readonly of: (release: Release, rendered: readonly Resource[]) => string | undefined;
  readonly effect: string;
}

type ReleaseRisk = Risk & { readonly subject: Release };

export function changedProperty(comparison: Comparison, property: ReleaseProperty): ReleaseRisk[] {
  const { name, of, effect, hint, at } = property;
  const read = (release: Release, { resources }: Cluster): string | undefined => {
    const rendered = resources.filter(({ renderedBy }) => renderedBy === release);
    return of(release, rendered);
  };
  return inBoth(comparison.releases).flatMap(({ before, after }) => {
    const states = [read(before, comparison.before), read(after, comparison.after)] as const;
    if (states.includes(undefined) || states[0] === states[1]) return [];
    const message = `The ${name} changes from ${states.join(' to ')}. ${effect}`;
    return { subject: after, states, at, message, hint };
  });
}

function enabledErasers(comparison: Comparison): SettingChange[] {
  return setupPairs(comparison).flatMap(({ before, after }) =>
    (after.storage.erasers ?? []).flatMap((eraser) => {
      const oldSetups = setupsOf(comparison.before).filter(({ storage }) => storage === after.storage);
      const wasOn = (before ? [before] : oldSetups).some((setup) => itemsOf(eraser, setup)?.length);
      const newItems = itemsOf(eraser, after) ?? [];
      if (wasOn || newItems.length === 0) return [];
      // A system that this change installs has nothing to lose yet.
      const isNew = oldSetups.length === 0 && comparison.after.isComplete;
      const setting = isNew ? { ...eraser, severity: 'warning' as const } : eraser;
      return { after, setting, oldItems: [], newItems, event: 'is turned on' };
    }),
  );
}

export const erasureEnabled = defineRule('erasure-enabled', 'diff', {
  why: "A setting is turned on that lets a storage system erase data, such as Ceph's `cleanupPolicy` or Longhorn's `deletingConfirmationFlag`. It is a warning for a system that is only now installed, and where only leftovers are erased.",
  fix: 'Leave it off, or waive this as the first step of a planned removal.',
  change: (comparison) => toRisks(enabledErasers(comparison)),
});
