import { formatPath, toPath, unique } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import type { Comparison } from '../../../core/model/comparison';
import type { Risk } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { HIDDEN } from '../../../core/secrets';
import type { StorageSetting } from '../../../systems/common/system';
import { itemsOf, setupsOf, type ClusterSetup } from './setups';

type SetupPair = Pair<ClusterSetup> & { readonly after: ClusterSetup };

/** Each setup after a change, with the one that it follows. */
const setupPairs = once((comparison: Comparison): SetupPair[] => {
  const [old, fresh] = [setupsOf(comparison.before), setupsOf(comparison.after)];
  return fresh.map((after) => {
    const { subject, storage, chart, prefix } = after;
    const earlier =
      'object' in subject
        ? comparison.pairOf(subject).before
        : comparison.releases.find((pair) => pair.after === subject)?.before;
    const isLike = (foundSetup: ClusterSetup): boolean =>
      foundSetup.storage === storage && foundSetup.chart?.name === chart?.name;
    const candidates = old.filter((foundSetup) => isLike(foundSetup) && foundSetup.subject === earlier);
    // The values of a chart that goes into a wrapper move under a key.
    const isOnly =
      candidates.length === 1 &&
      fresh.filter((foundSetup) => isLike(foundSetup) && foundSetup.subject === subject).length === 1;
    return { before: candidates.find((candidate) => isOnly || candidate.prefix[0] === prefix[0]), after };
  });
});

interface Change {
  readonly setup: ClusterSetup;
  readonly setting: StorageSetting;
  readonly states: readonly [readonly string[], readonly string[]];
  /** The end of a sentence that begins with the setting. */
  readonly event: string;
  readonly severity?: Risk['severity'];
}

/** A value and the objects that are rendered from it make one change. */
function keyOf({ setup: { release, subject }, setting, states }: Change): string {
  const { target, namespace } = release ?? subject;
  return JSON.stringify([target, namespace, setting.key, states[1]]);
}

function toRisks(changes: readonly Change[]): Risk[] {
  return unique(changes, keyOf).map(({ setup, setting, states, event, severity = setting.severity }) => {
    const { subject, prefix, chart } = setup;
    const path = [...prefix, ...toPath(setting.key)];
    return {
      subject,
      states: [{ [setting.key]: states[0] }, { [setting.key]: states[1] }],
      at: chart ? ['values', ...path] : [],
      severity,
      message: `${chart ? formatPath(path) : `In ${subject.target}, ${nameInObject(setting)}`} ${event}. ${setting.effect}`,
      hint: setting.safeWay,
    };
  });
}

/** An object has no key of the chart's above its own. */
function nameInObject({ key, option }: StorageSetting): string {
  return option ?? key.replace(/^(driver\.config|\w+)\./, '');
}

/** The settings of known storage systems that lose an item which volumes depend on. */
export function movedSettings(comparison: Comparison, group: 'backend' | 'names'): Risk[] {
  const changes = setupPairs(comparison).flatMap(({ before, after }) =>
    (after.storage[group] ?? []).flatMap((setting): Change[] => {
      const [old, fresh] = [before && itemsOf(setting, before), itemsOf(setting, after)];
      if (!old || !fresh || old.every((item) => fresh.includes(item))) return [];
      const show = (items: readonly string[]): string =>
        items
          .filter(Boolean)
          .map((item) => comparison.masker.show(item, toPath(setting.key)))
          .join(', ') || 'nothing';
      const way = ` from ${show(old)} to ${show(fresh)}`;
      const isSecret = way.includes(HIDDEN) || ('kind' in after.subject && after.subject.kind === 'Secret');
      return [{ setup: after, setting, states: [old, fresh], event: `changes${isSecret ? '' : way}` }];
    }),
  );
  // Where the API server refuses the change, nothing moves, and immutable-field says so.
  const isRefused = ({ setup: { subject } }: Change): boolean =>
    'object' in subject && comparison.fateOf(comparison.pairOf(subject))?.cause === 'immutable';
  const refused = new Set(changes.filter(isRefused).map(keyOf));
  return toRisks(changes.filter((change) => !refused.has(keyOf(change))));
}

/** The settings that let a known storage system erase data, and that were not on before. */
export function enabledErasers(comparison: Comparison): Risk[] {
  const earlier = setupsOf(comparison.before);
  const changes = setupPairs(comparison).flatMap(({ before, after }) =>
    (after.storage.erasers ?? []).flatMap((setting): Change[] => {
      const old = earlier.filter(({ storage }) => storage === after.storage);
      const isOn = (setup: ClusterSetup): boolean => Boolean(itemsOf(setting, setup)?.length);
      if (!isOn(after) || (before ? isOn(before) : old.some(isOn))) return [];
      // A system that is only now installed has nothing to lose yet.
      const severity = old.length === 0 && comparison.after.isComplete ? 'warning' : undefined;
      return [{ setup: after, setting, states: [[], ['on']], event: 'is turned on', severity }];
    }),
  );
  return toRisks(changes);
}
