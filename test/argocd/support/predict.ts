import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf } from '../../../core/kubernetes/object';
import { fate, fateOfClaims } from '../../../core/fate';
import { isDestroyed } from '../../../core/fate/outcome';
import { latest, Transition } from '../../../core/fate/transition';
import { judgeWholeChange } from '../../support/judge';
import { CHARTS } from '../../support/manifests';
import { staged } from './situation';

const ROOT = {
  object: {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'root' },
    spec: { syncPolicy: { automated: { prune: true } } },
  },
  namespace: 'argocd',
};

function place(side, project) {
  const always = [ROOT, { object: side?.project ?? project, namespace: 'argocd', owner: ROOT }];
  if (!side) return always;
  const owner = { object: side.application, namespace: 'argocd', owner: ROOT };
  const objects = side.objects.map((object) => {
    const isClusterScoped = knownScope(groupKindOf(object)) === 'cluster';
    return { object, owner, namespace: isClusterScoped ? undefined : (object.metadata.namespace ?? 'app') };
  });
  return [...always, owner, ...objects];
}

/** In the words of the table, which can also say that nothing happened. */
export function predict(situation, argocd) {
  const { before, after, watched } = staged(situation, 'app', 'https://git.example.com/a.git');
  const transition = new Transition(place(before, undefined), place(after, before.project), {
    argocd,
    kubernetes: '1.30',
  });
  const find = (wanted) => transition.pairs.find((pair) => wanted(latest(pair).object));
  const pair = find(({ kind, metadata }) => kind === watched.kind && metadata.name === watched.metadata.name);
  const statefulSet = find(({ kind, metadata }) => kind === 'StatefulSet' && metadata.name === 'db')!;
  // The table says so whenever the sync waits, even if the claim will only be left behind.
  if (!pair && fate(statefulSet, transition)?.fate === 'waits') return 'waits';
  const outcome = pair ? fate(pair, transition) : fateOfClaims(statefulSet, transition);
  const word =
    { 'fields-stay': 'drifted', 'stays-headless': 'drifted', 'never-synced': 'absent' }[
      outcome?.cause ?? ''
    ] ??
    outcome?.fate ??
    'untouched';
  return watched.kind === 'PersistentVolumeClaim' && isDestroyed(outcome) ? `${word}, erased` : word;
}

/** The errors of the gate, had a chart rendered the objects. */
export function gateErrors(situation, version) {
  const { before, after } = staged(situation, 'app', 'https://git.example.com/a.git');
  const given = (side) => {
    const application = side && {
      ...side.application,
      spec: { ...side.application.spec, source: { ...CHARTS.other, helm: { releaseName: 'app' } } },
    };
    const project = (side ?? before).project;
    return {
      root: ROOT.object,
      written: side ? [project, application] : [project],
      rendered: side ? { [application.metadata.name]: side.objects } : {},
      facts: { argocd: { version } },
    };
  };
  return judgeWholeChange({ before: given(before), after: given(after) })
    .filter(({ severity }) => severity === 'error')
    .map(({ rule }) => rule);
}
