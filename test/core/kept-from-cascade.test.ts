import { FINALIZER, SYNC_OPTIONS } from '../../core/argocd/names';
import { fate } from '../../core/fate';
import { describeOutcome } from '../../core/fate/outcome';
import { Transition } from '../../core/fate/transition';

const claim = (annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data', annotations },
});
const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'pools.example.com' },
};

test.each([
  ['it has Delete=false', claim({ [SYNC_OPTIONS]: 'Delete=false' }), []],
  ['its Application has Delete=false', claim(), ['Delete=false']],
  ['it has helm.sh/resource-policy: keep', claim({ 'helm.sh/resource-policy': 'keep' }), []],
  ['Argo CD never deletes a CRD together with its Application', crd, []],
])('an object outlives its Application, because %s', (reason, object, syncOptions) => {
  const application = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'db', finalizers: [FINALIZER] },
    spec: { syncPolicy: { syncOptions } },
  };
  const owner = { object: application, hasUnseenOwner: true };
  const before = { object, owner };
  const outcome = fate(
    { before },
    new Transition([owner, before], [], { argocd: '3.4', kubernetes: '1.33' }),
  )!;
  expect(outcome.cause).toBe('kept-from-cascade');
  expect(describeOutcome(outcome)).toBe(`will be orphaned, because ${reason}`);
});
