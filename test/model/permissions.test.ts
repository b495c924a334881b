import { asProject, permitsDestination, permitsKind, permitsRepo } from '../../core/argocd/project';

const project = (spec) =>
  asProject({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'a' },
    spec,
  });
const URL = 'https://git.example.com/team/repo';

test.each([
  [['*'], URL, true],
  [[' HTTPS://git.example.com/team/repo.git '], URL, true],
  [[`${URL}/`], URL, false],
  [['https://git.example.com/*'], URL, false],
  [['https://git.example.com/**'], URL, true],
  [['https://git.example.com/team/{a,repo}'], URL, true],
  [['ssh://git@git.example.com/team/repo'], 'git@git.example.com:team/repo.git', true],
  [['!https://other.example.com/**'], URL, true],
  [['*', '!https://git.example.com/team/*'], URL, false],
  [[], URL, false],
])('sourceRepos %j and %s: %s', (sourceRepos, url, expected) => {
  expect(permitsRepo(project({ sourceRepos }), url)).toBe(expected);
});

test.each([
  [[{ server: 'https://kubernetes.default.svc', namespace: 'nfs' }], 'in-cluster', true],
  [[{ name: 'in-cluster', namespace: 'other' }], 'in-cluster', false],
  [[{ server: '*', namespace: 'n*' }], 'edge', true],
  [
    [
      { name: '*', namespace: '*' },
      { server: '*', namespace: '!nfs' },
    ],
    'edge',
    false,
  ],
  [
    [
      { name: '*', namespace: '*' },
      { name: '*', namespace: '!nfs' },
    ],
    'edge',
    true,
  ],
  [[{ name: '*', namespace: '!nfs' }], 'edge', false],
  [
    [
      { name: '*', namespace: '*' },
      { name: '!edge', namespace: '*' },
    ],
    'edge',
    false,
  ],
  [[{ server: 'https://edge.example.com', namespace: 'nfs' }], 'edge', undefined],
])('destinations %j and nfs in %s: %s', (destinations, name, expected) => {
  expect(permitsDestination(project({ destinations }), { name }, 'nfs')).toBe(expected);
});

const ALL = [{ group: '*', kind: '*' }];
test.each([
  [{}, false, false],
  [{}, true, true],
  [{ namespaceResourceWhitelist: [] }, true, false],
  [{ clusterResourceWhitelist: [{ group: '', kind: 'Name*' }] }, false, true],
  [{ clusterResourceWhitelist: [{ group: '', kind: 'Namespace', name: 'other-*' }] }, false, false],
  [{ clusterResourceWhitelist: ALL, clusterResourceBlacklist: ALL }, false, false],
])('%j, namespaced %s: %s', (spec, isNamespaced, expected) => {
  expect(permitsKind(project(spec), { group: '', kind: 'Namespace' }, 'nfs', isNamespaced)).toBe(expected);
});
