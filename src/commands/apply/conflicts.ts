import type { Finding } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { livesWithArgocd, type Resource } from '../../../core/resource';
import type { Refused } from '../../load/live/errors';
import { legacyFinding } from '../../rules/legacy';
import {
  classDifferences,
  describeDifferences,
  isClass,
  namePaths,
  some,
  specDifferences,
  type Difference,
} from '../live/differences';
import { redactText } from '../live/redact';

export function immutableConflict(resource: Resource, differences: readonly Difference[]): Finding {
  return legacyFinding('class-conflict', resource, {
    at: differences[0]?.path,
    message: `The class exists and differs in what cannot change: ${describeDifferences(differences)}.`,
    hint: 'Match the cluster, choose another name, or set `recreate: true` to have Argo CD replace the class.',
  });
}

export function trackedElsewhere(resource: Resource, tracker: string): Finding {
  const orLeave = resource.folder === 'namespaces' ? ' Or leave it there, with `managed: false`.' : '';
  return legacyFinding('tracked-by-argocd', resource, {
    message: `The Application ${tracker} already syncs this object. Two owners would undo each other.`,
    hint: `Take it out of ${tracker} without pruning it, then remove its tracking annotation or label.${orLeave}`,
  });
}

export function takeover(
  resource: Resource,
  fields: readonly string[],
  managers: readonly string[],
): Finding {
  return legacyFinding('foreign-fields', resource, {
    message: `This overwrites what ${some(managers) || 'another manager'} set: ${some(fields)}.`,
    hint: 'Argo CD would do the same at its first sync. Make sure that the other tool no longer writes the object.',
  });
}

/** Server-side apply leaves the fields of other managers in place, so the result can be more than the file. */
export function leftovers(resource: Resource, expected: KubeObject): Finding[] {
  const { object } = resource;
  const hint = 'Add it to the cluster file, or remove it from the object in the cluster.';
  if (isClass(object)) {
    const kept = classDifferences(object, expected);
    const message = `The class would still differ, by what another manager set: ${describeDifferences(kept)}.`;
    return kept.length > 0 ? [legacyFinding('class-conflict', resource, { message, hint })] : [];
  }
  const kept = livesWithArgocd(resource) ? specDifferences(object, expected) : [];
  const message = `What another manager set stays, though dist/ does not have it: ${namePaths(kept)}.`;
  return kept.length > 0 ? [legacyFinding('foreign-fields', resource, { message, hint })] : [];
}

export function rejection(resource: Resource, { status, reason, causes }: Refused): Finding {
  // The server quotes the values that it objects to.
  const said =
    resource.object.kind === 'Secret'
      ? [`HTTP ${status}`, ...causes.map(({ field }) => field)].join(' ')
      : redactText(reason, resource);
  return legacyFinding('apply-rejected', resource, {
    message: `The server refuses the object: ${said}`,
    hint: "Correct the input, or the cluster's admission policy. For an unknown field, check argocd.version.",
  });
}
