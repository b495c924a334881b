import { trackerOf } from '../../core/argocd/tracking';

const id = (value) => ({ annotations: { 'argocd.argoproj.io/tracking-id': value } });

test.each([
  [{}, undefined],
  [id('legacy:/Namespace:kube-system/nfs'), 'legacy'],
  [id('legacy:/Namespace:kube-system/copied-from'), undefined],
  [{ labels: { 'argocd.argoproj.io/instance': 'legacy' } }, 'legacy'],
  [{ labels: { 'app.kubernetes.io/instance': 'storage-namespaces' } }, 'storage-namespaces'],
  [{ labels: { 'app.kubernetes.io/instance': 'a-helm-release' } }, undefined],
])('an object with %j is tracked by %s', (marks, tracker) => {
  const live = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'nfs', ...marks } };
  expect(trackerOf(live, 'storage-namespaces')).toBe(tracker);
});
