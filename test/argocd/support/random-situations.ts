import fc from 'fast-check';
import { mergeValues } from '../../../core/data';
import type { Situation } from './situation';
import {
  CASCADE,
  NO_CLAIMS,
  RETRYING,
  automated,
  claim,
  classA,
  classB,
  database,
  databaseClaim,
  edit,
  hook,
  keep,
  labelled,
  option,
  otherMode,
} from './situation-parts';

/** Situations that mix what the listed ones try one at a time. */
export function randomSituations(seed, count): [string, Situation][] {
  const some = (...values) => fc.constantFrom(...values);
  const optionsOf = (...groups) =>
    fc.tuple(...groups.map((group) => some('', '', ...group))).map((all) => all.filter(Boolean));
  const marks = fc.record({
    options: optionsOf(
      ['Prune=false', 'Prune=confirm'],
      ['Delete=false'],
      ['', 'Force=true'],
      ['', 'Replace=true'],
    ),
    hook: some('', '', '', '', 'pre-install', 'post-upgrade'),
    policy: some('', 'hook-failed', 'before-hook-creation'),
    isKept: some(false, false, true),
  });
  const application = fc.record({
    options: optionsOf(
      ['', 'Prune=false'],
      ['', 'Delete=false'],
      ['', '', 'Replace=true'],
      ['ApplyOutOfSyncOnly=true'],
      ['', 'ServerSideApply=true'],
    ),
    cascades: fc.boolean(),
    prune: some(true, true, true, false),
  });
  const arbitrary = fc.record({
    kind: some('claim', 'claim', 'claim', 'class', 'StatefulSet'),
    step: some(
      'kept',
      'labelled',
      'changed',
      'renamed',
      'removed',
      'removed and denied',
      'Application deleted',
      'Application renamed',
    ),
    retention: some('Retain', 'Delete'),
    before: marks,
    after: fc.option(marks, { freq: 2 }),
    owner: application,
    ownerAfter: fc.option(application, { freq: 2 }),
  });
  const marked = (object, { options, hook: phase, policy, isKept }) => {
    const plain = options.length > 0 ? option(object, options.join(',')) : object;
    const hooked = phase ? hook(plain, phase, policy || undefined) : plain;
    return isKept ? keep(hooked) : hooked;
  };
  const owning = ({ options, cascades, prune }) => ({
    options,
    application: [automated({ prune }), RETRYING, cascades ? CASCADE : {}].reduce(mergeValues).application,
  });
  // Under server-side apply, Force fails the first sync, and claim templates never become Synced.
  const canBegin = ({ kind, before, owner }) =>
    !owner.options.includes('ServerSideApply=true') ||
    (kind !== 'StatefulSet' && !before.options.includes('Force=true'));
  return fc.sample(arbitrary.filter(canBegin), { seed, numRuns: count }).map((choice) => {
    const { kind, step, retention, before, after, owner, ownerAfter } = choice;
    const policy = { whenDeleted: retention, whenScaled: retention };
    const [object, changed, watched] = {
      claim: [claim, otherMode],
      class: [classA, classB],
      StatefulSet: [database(policy), database(policy, { replicas: 1 }), databaseClaim],
    }[kind];
    const renamed = mergeValues(object, { metadata: { name: `${object.metadata.name}-new` } });
    const next = {
      kept: object,
      labelled: labelled(object),
      changed,
      renamed,
      'Application renamed': object,
    }[step];
    const denial =
      step === 'removed and denied'
        ? { project: { ...NO_CLAIMS.project, clusterResourceWhitelist: [] } }
        : {};
    const situation = edit(
      marked(object, before),
      next ? marked(next, after ?? before) : [],
      owning(owner),
      {
        ...owning(ownerAfter ?? owner),
        ...denial,
        ...(step === 'Application renamed' && { isRenamed: true }),
      },
      watched,
    );
    return [
      JSON.stringify(choice),
      step === 'Application deleted' ? { ...situation, after: undefined } : situation,
    ];
  });
}
