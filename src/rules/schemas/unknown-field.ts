import { isList, isMap, sameData } from '../../../core/data';
import type { Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import {
  apiMismatchesOf,
  describeMismatch,
  hasKeysOfInput,
  holdsAnchors,
  isEmpty,
  placeOf,
  type ApiMismatch,
} from './api-mismatches';

/** Whether the values have this key with this value at any depth, or as a line of text that the chart may parse. */
function isAmong(values: unknown, key: string, value: unknown): boolean {
  if (typeof values === 'string')
    return values.split('\n').some((line) => line.replace(/^[\s-]+/, '').startsWith(`${key}:`));
  if (isList(values)) return values.some((item) => isAmong(item, key, value));
  return (
    isMap(values) &&
    Object.entries(values).some(
      ([name, item]) => (name === key && sameData(item, value)) || isAmong(item, key, value),
    )
  );
}

/** Whether the field comes from somebody else's chart or repository, so that no file of this one can mend it. */
function isUpstream(subject: Resource, { path, value }: ApiMismatch): boolean {
  const { renderedBy, owner, isListedAlone, isFromOwnTemplate } = subject;
  if (renderedBy) return !isFromOwnTemplate && !isAmong(renderedBy.values, String(path.at(-1)), value);
  // An object that has no file here is located at its Application.
  return !isListedAlone && owner !== undefined && sameData(subject.locate([]), owner.locate([]));
}

/** Dropping an empty key loses nothing. In the user's own file, though, `emptydir: {}` is a typo like any other. */
function isHarmless(subject: Resource, mismatch: ApiMismatch): boolean {
  const { path, value, mayBeNew } = mismatch;
  const holdsNothing =
    value === null || (isEmpty(value) && (mayBeNew === true || isUpstream(subject, mismatch)));
  return holdsAnchors(path) || holdsNothing;
}

export const unknownField = defineRule('unknown-field', 'synth', {
  judgesRenders: true,
  why: "The API server drops a field that a built-in kind lacks, and the sync succeeds without it: `replcas: 2` leaves one replica. It is an error if the field is misspelt or belongs at another depth, or if `kubernetes` is stated and is no newer than Stowage's schemas. Otherwise it is a warning, as it is for a field that a third-party chart prints without your values. Under server-side apply the sync fails instead, which is `sync-refused`.",
  fix: 'Correct the name or the indentation, as the finding suggests, or remove the field.',
  cluster: (cluster) =>
    cluster.resources
      .filter((resource) => !hasKeysOfInput(resource))
      .flatMap((subject) =>
        apiMismatchesOf(subject, cluster)
          .filter((mismatch) => mismatch.kind === 'dropped' && !isHarmless(subject, mismatch))
          .map((mismatch, _, all) => {
            const isOutOfReach = isUpstream(subject, mismatch);
            const effect = mismatch.whyUncertain
              ? `${mismatch.whyUncertain} Otherwise the API server drops it.`
              : 'The API server drops it, so it has no effect.';
            return {
              ...placeOf(subject, mismatch, all),
              severity: isOutOfReach || mismatch.whyUncertain ? 'warning' : 'error',
              message: `${describeMismatch(subject, mismatch)}. ${effect}`,
              hint: isOutOfReach
                ? 'It is not from this repository. Report it to the authors of the chart or manifest.'
                : mismatch.hint,
            };
          }),
      ),
});
