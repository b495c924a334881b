import { mapsAt, textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Cluster } from '../../../core/model/cluster';
import { isClaim, type Resource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { listed } from '../../../core/text';
import { datasetsOf } from '../../rules/data/datasets';
import { claimSetsOf } from '../../rules/data/reclaim';
import type { Move, Plan, Situation } from '../move';
import { isFromTemplateOf } from '../writers';
import { planClaim } from './claim';
import { planOperator } from './operator';
import { commandOf, type Growth } from './resize';
import { planStatefulSet } from './stateful-set';

/** The objects in Git that request storage in a namespace. */
function holdersIn(cluster: Cluster, namespace: string): Resource[] {
  return datasetsOf(cluster).flatMap(({ form, subject }) =>
    form !== 'external' && subject.namespace === namespace ? subject : [],
  );
}

/** A claim is preferred to a StatefulSet of the same name, unless a template is named. */
function subjectOf(cluster: Cluster, { namespace, name, template }: Growth): Resource | undefined {
  const holders = holdersIn(cluster, namespace);
  const named = holders.filter((holder) => holder.name === name);
  const other = named.find((holder) => !isClaim(holder));
  if (template !== undefined) return other;
  return named.find(isClaim) ?? other ?? holders.find(({ object }) => isFromTemplateOf(object, name));
}

function choose<T extends { readonly name: string }>(
  all: readonly T[],
  subject: Resource,
  wanted?: string,
): T {
  const [chosen, other] = all.filter(({ name }) => name === (wanted ?? name));
  if (chosen && !other) return chosen;
  const fault = wanted === undefined ? 'has several claim templates' : `has no claim template ${wanted}`;
  throw new Failure(
    `${subject.target} ${fault}.`,
    `Name one with --template: ${listed(all.map(({ name }) => name))}.`,
  );
}

async function plan(growth: Growth, situation: Situation): Promise<Plan> {
  const { namespace, name, template } = growth;
  const subject = subjectOf(situation.desired, growth);
  if (!subject) {
    const names = holdersIn(situation.desired, namespace).map((holder) => holder.name);
    throw new Failure(
      `Git has no ${template === undefined ? 'claim, ' : ''}StatefulSet or database with claims named ${namespace}/${name}.`,
      names.length > 0 ? suggestion(name, names) : '`stowage inventory` lists the data that Git asks for.',
    );
  }
  if (isClaim(subject) || subject.name !== name) return planClaim(growth, subject, situation);
  if (subject.kind !== 'StatefulSet') {
    const claimSet = choose(claimSetsOf(subject, situation.desired), subject, template);
    return planOperator(growth, subject, claimSet, situation);
  }
  const templates = mapsAt(subject.object, 'spec.volumeClaimTemplates').map((entry) => ({
    name: textAt(entry, 'metadata.name') ?? '',
  }));
  return planStatefulSet(growth, subject, choose(templates, subject, template).name, situation);
}

/** Grows a claim, the claims of a StatefulSet, or those that an operator keeps. */
export function grow(growth: Growth): Move {
  return {
    command: commandOf(growth),
    concerns: (cluster) => subjectOf(cluster, growth) !== undefined,
    plan: (situation) => plan(growth, situation),
  };
}
