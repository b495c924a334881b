import { edit } from './changes';
import { object } from './given';

const RBAC = 'rbac.authorization.k8s.io/v1';
const IN_APPS = { namespace: 'apps' };
const BINDING = 'warning RoleBinding/a';

const role = (apiGroups, resources, verbs = ['create']) =>
  object(RBAC, 'ClusterRole', 'a', { rules: [{ apiGroups, resources, verbs }] });
const account = (name) => object('v1', 'ServiceAccount', name, {}, IN_APPS);
const binding = (...subjects) =>
  object(
    RBAC,
    'RoleBinding',
    'a',
    {
      roleRef: { kind: 'ClusterRole', name: 'edit' },
      subjects: subjects.map((subject) => ({ kind: 'ServiceAccount', ...subject })),
    },
    IN_APPS,
  );
const [OLD, NEW] = [{ name: 'old' }, { name: 'new' }];
const bound = [account('old'), binding(OLD)];

export const TABLES = {
  'wider-rights': [
    [
      'Events in their other API group',
      edit(role([''], ['events']), role(['', 'events.k8s.io'], ['events'])),
    ],
    [
      'another verb on Events',
      edit(role([''], ['events']), role(['events.k8s.io'], ['events'], ['list'])),
      'warning ClusterRole/a',
    ],
    ["an account's namespace, spelt out", edit(binding(OLD), binding({ ...OLD, ...IN_APPS }))],
    ['an account of another namespace', edit(binding(OLD), binding({ ...OLD, namespace: 'b' })), BINDING],
    ['a renamed account', edit(bound, [account('new'), binding(NEW)])],
    ['a second account', edit(bound, [account('old'), account('new'), binding(OLD, NEW)]), BINDING],
    ['an account from elsewhere, in the place of its own', edit(bound, binding(NEW)), BINDING],
  ],
};
