import { canonical } from '../../core/data';
import type { Resource } from '../../core/model/resource';
import type { Observation, Rule } from '../../core/model/rule';

/** What a rule of `check` sees in one state of a cluster. */
export interface RuleResult {
  readonly rule: Rule;
  readonly observation: Observation;
}

/** Without a list of faults, the message tells one fault from another. The version of a chart is no part of that. */
function faultsOf({ faults, message }: Observation): string[] {
  return faults?.map(canonical) ?? [message.replace(/\bv?\d+(\.\d+)+\S*/g, '')];
}

function keysOf({ rule, observation }: RuleResult): string[] {
  const { subject, severity = rule.severity } = observation;
  return faultsOf(observation).map((fault) => [rule.id, severity, subject.target, fault].join(' '));
}

/** The same keys without the name and the namespace of the subject. */
function namelessKeysOf(result: RuleResult): string[] {
  const { target = '', namespace }: Partial<Resource> = result.observation.subject;
  const names = [target.slice(target.indexOf('/') + 1), namespace];
  return keysOf(result).map((key) =>
    key.replace(/[\w-]+(\.[\w-]+)*/g, (word) => (names.includes(word) ? '' : word)),
  );
}

/**
 * The results after a change that have a fault which the base did not have. A fault stays the same when others beside
 * it are repaired, and when its object is renamed or moved. A copy of the object brings a new fault.
 */
export function withNewFaults(before: readonly RuleResult[], after: readonly RuleResult[]): RuleResult[] {
  const oldKeys = new Set(before.flatMap(keysOf));
  const newKeys = new Set(after.flatMap(keysOf));
  const vanished = before.filter((result) => !keysOf(result).some((key) => newKeys.has(key)));
  return after.filter((result) => {
    if (keysOf(result).every((key) => oldKeys.has(key))) return false;
    const keys = namelessKeysOf(result);
    const index = vanished.findIndex((old) => keys.every((key) => namelessKeysOf(old).includes(key)));
    if (index !== -1) vanished.splice(index, 1);
    return index === -1;
  });
}
