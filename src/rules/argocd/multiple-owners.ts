import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { groupBy, unique } from '../../../core/data';
import { identityOf } from '../../../core/fate/transition';
import { hasGeneratedName } from '../../../core/kubernetes/generated-name';
import { defineRule } from '../../../core/model/rule';
import { dataAtRiskOf } from '../data/data-at-risk';

const REMEDIES = new Map([
  ['Namespace', 'Switch it off in one of them. In a cluster file, set managed: false for the namespace.'],
  ['CustomResourceDefinition', 'Switch the CRDs off in one chart, with its own value or with skipCrds.'],
]);

export const multipleOwners = defineRule('multiple-owners', 'check', {
  why: 'Two Applications sync one object. They undo each other, and removing either deletes it.',
  fix: `Switch the object off in one chart. For a namespace that a chart makes, set \`managed: false\` in the cluster file. If it holds data and already runs, ${firstMerge('gives every copy `Prune=false,Delete=false`')}.`,
  cluster: ({ resources, isComplete }) =>
    [...groupBy(resources, identityOf).values()].flatMap((copies) => {
      const owners = unique(
        copies.map((copy) => copy.owner?.target ?? `the manifest in ${copy.locate([]).file}`),
      );
      const subject = copies.findLast(({ owner }) => owner);
      if (owners.length < 2 || subject === undefined || hasGeneratedName(subject.object)) return [];
      const remedy =
        REMEDIES.get(subject.kind) ??
        'Switch it off in one of them. Under another name it would be a new, empty object.';
      const holdsData = dataAtRiskOf(subject)?.holdsData === true;
      // The Application that drops the object prunes it, if the live object has that Application's tracking mark.
      const guard = holdsData ? ` If it already runs, ${firstMerge(`gives every copy ${PROTECTIONS}`)}.` : '';
      // Copies that agree do not undo each other. Unless they hold data themselves, they are only untidy.
      const agree = unique(copies.map(({ object }) => ({ ...object, metadata: undefined }))).length === 1;
      const isUntidy = !isComplete && agree && (!holdsData || REMEDIES.has(subject.kind));
      const message = `${subject.target} is synced by ${owners.join(' and by ')}.`;
      // Each further owner is a fault, whatever its name.
      const faults = [...owners.keys()];
      return { subject, faults, severity: isUntidy ? 'warning' : 'error', message, hint: remedy + guard };
    }),
});
