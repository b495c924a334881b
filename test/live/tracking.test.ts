import { trackerNameOf, trackerOf } from '../../core/argocd/tracking';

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

test.each([
  [{ labels: { 'app.kubernetes.io/instance': 'legacy' } }, undefined],
  [{ labels: { 'app.kubernetes.io/instance': 'legacy' }, uid: 'from-a-cluster' }, 'legacy'],
  [id('team_legacy:/Namespace:kube-system/nfs'), 'legacy'],
])('with no Application expected, an object with %j is tracked by %s', (marks, name) => {
  const object = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'nfs', ...marks } };
  expect(trackerNameOf(object)).toBe(name);
});
