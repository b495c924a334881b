import { COMPARE_OPTIONS, KEEP, splitOptions, syncOptionsOf } from '../../../core/argocd/names';
import { trackerOf } from '../../../core/argocd/tracking';
import { annotationOf, isDefaultClass, targetOf, type KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/resource';
import type { Kind } from '../../load/live/api';
import { legacyFinding } from '../../rules/legacy';
import { liveSubject, syncedBy, type Desired } from '../live/desired';
import { classDifferences, describeDifferences, immutableDifferences } from '../live/differences';
import { missingObject } from './applications';
import { FORBIDDEN, whole, type Survey } from './survey';

export interface SurveyedClass {
  readonly kind: string;
  readonly name: string;
  readonly state: 'in step' | 'drifted' | 'missing' | 'left over' | 'not managed' | 'not checked';
  readonly live?: KubeObject;
}

/** By Argo CD's mark, or before Argo CD has taken over by the annotations that every generated class has. */
function wasGenerated(desired: Desired, live: KubeObject): boolean {
  const owner = syncedBy(desired, { folder: 'classes' });
  const tracker = trackerOf(live, owner);
  if (tracker !== undefined) return tracker === owner;
  const isKept = KEEP.every((option) => syncOptionsOf(live).includes(option));
  return isKept && splitOptions(annotationOf(live, COMPARE_OPTIONS)).includes('IgnoreExtraneous');
}

function compare(survey: Survey, resource: Resource, live: KubeObject | undefined): SurveyedClass['state'] {
  if (live === undefined) {
    survey.findings.push(missingObject(resource));
    return 'missing';
  }
  const drift = classDifferences(resource.object, live);
  if (drift.length === 0) return 'in step';
  const hint =
    immutableDifferences(resource.object, live).length > 0
      ? 'That cannot change in place. Match the cluster, or set `recreate: true` and push.'
      : 'Push dist/ and let Argo CD sync, or undo the change in the cluster.';
  survey.findings.push(
    legacyFinding('drifted', resource, {
      at: drift[0]?.path,
      message: `${describeDifferences(drift)}.`,
      hint,
    }),
  );
  return 'drifted';
}

function checkDefaults({ desired, findings }: Survey, classes: readonly KubeObject[]): void {
  const defaults = classes.filter(isDefaultClass);
  const names = defaults.map(({ metadata }) => metadata.name);
  const ours = desired.resources
    .filter(({ kind }) => kind === 'StorageClass')
    .findLast(({ object }) => names.includes(object.metadata.name));
  if (names.length < 2) return;
  findings.push(
    legacyFinding('multiple-default-classes', ours ?? liveSubject(desired, `StorageClass/${names.at(-1)}`), {
      at: ['default'],
      message: `The cluster has ${names.length} default classes: ${names.join(', ')}. The newest gets the claims.`,
      hint: 'Remove the is-default-class annotation from all but one.',
    }),
  );
}

/** The classes of `dist/`, then the cluster's others. */
export async function surveyClasses(
  survey: Survey,
  type: Kind,
): Promise<{ readonly classes: SurveyedClass[]; readonly isListed: boolean }> {
  const { desired, clusters } = survey;
  const { kind } = type;
  const resources = desired.resources.filter((one) => one.kind === kind);
  const listed = await survey.read(
    liveSubject(desired),
    `Each ${kind}`,
    clusters.destination.list(type, whole),
  );
  if (listed === FORBIDDEN)
    return {
      classes: resources.map(({ object }) => ({ kind, name: object.metadata.name, state: 'not checked' })),
      isListed: false,
    };

  checkDefaults(survey, listed);
  const others = new Map(listed.map((live) => [live.metadata.name, live]));
  const classes = resources.map((resource): SurveyedClass => {
    const { name } = resource.object.metadata;
    const live = others.get(name);
    others.delete(name);
    return { kind, name, live, state: compare(survey, resource, live) };
  });
  for (const [name, live] of others) {
    const isLeftOver = wasGenerated(desired, live);
    classes.push({ kind, name, live, state: isLeftOver ? 'left over' : 'not managed' });
    if (!isLeftOver) continue;
    const message = 'The class has left dist/ and is still in the cluster, where it can be used.';
    const hint = 'Argo CD never deletes it. Delete it by hand once nothing uses it.';
    survey.findings.push(
      legacyFinding('left-over-class', liveSubject(desired, targetOf(live)), { message, hint }),
    );
  }
  return { classes, isListed: true };
}
