import { formatPath } from '../../../core/data';
import {
  describeDrift,
  driftPaths,
  immutableDrift,
  type Counterpart,
} from '../../../core/model/live-cluster';
import type { Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import * as read from '../../../core/read';

const hasDrifted = ({ state }: Counterpart<unknown>): boolean => state === 'drifted';

function ofApplication({ subject, name, drift }: Counterpart<unknown>): Observation {
  const version = drift.find(({ path }) => formatPath(path) === 'spec.source.targetRevision');
  const versions = version
    ? ` The cluster has ${read.text(version.after) || 'no version'}, and dist/ has ${read.text(version.before)}.`
    : '';
  return {
    subject,
    message: `Application ${name} differs from dist/ in ${driftPaths(drift)}.${versions}`,
    hint: 'Push or pull, so that this checkout is what Argo CD syncs, or undo the change in the cluster.',
  };
}

function ofClass({ subject, kind, name, drift, wanted, live }: Counterpart<Resource>): Observation {
  return {
    subject,
    at: drift[0]?.path,
    message: `${kind} ${name} differs from dist/: ${describeDrift(drift)}.`,
    hint:
      wanted && live && immutableDrift(wanted.object, live.object).length > 0
        ? 'That cannot change in place. Match the cluster, or set `recreate: true` and push.'
        : 'Push dist/ and let Argo CD sync, or undo the change in the cluster.',
  };
}

export const drifted: Rule = {
  id: 'drifted',
  stage: 'status',
  severity: 'error',
  why: 'An Application or a class in the cluster is not what `dist/` says.',
  fix: 'Push or pull, or undo the change in the cluster. An immutable field of a class needs `recreate: true`.',
  live: ({ applications, classes }) => [
    ...applications.filter(hasDrifted).map(ofApplication),
    ...classes.filter(hasDrifted).map(ofClass),
  ],
};
