import type { Cluster } from '../../core/cluster';
import { finding, skipped, type Detail, type Finding, type Skipped, type Subject } from '../../core/finding';
import type { Rule } from '../../core/rule';
import { RULES } from '.';
import { objectFindings } from './objects';
import { renderedFindings } from './rendered';
import { deadValues, shadowedValues } from './rendered/dead-values';
import { exponentNumbers } from './rendered/exponents';

/* Goes once every rule has its function. */

export function legacyFinding(id: string, subject: Subject, detail: Detail): Finding {
  return finding(RULES.get(id) as Rule, subject, detail);
}

export function legacyFindings(cluster: Cluster, stage: 'synth' | 'check'): (Finding | Skipped)[] {
  const unrendered = cluster.renders
    .filter(({ state }) => state !== 'rendered')
    .map(({ release }) => release);
  const ofObjects = objectFindings(cluster.with({ renders: [] }));
  if (stage === 'synth') return ofObjects;
  return [
    ...ofObjects,
    ...cluster.rendered.flatMap((one) => [
      ...exponentNumbers(one),
      ...(one.deadValues === 'unknown'
        ? [
            skipped(
              one.release,
              'Two renders of the same values differ in length, so dead values cannot be found.',
            ),
          ]
        : deadValues(one, one.deadValues ?? [])),
    ]),
    ...cluster.releases.flatMap(shadowedValues),
    ...renderedFindings(cluster, unrendered),
  ];
}
