import { admits, asNode, roomFor } from '../../core/kubernetes/scheduling';
import { podTemplate } from '../../core/kubernetes/workload';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const node = (name, labels = {}, taints: object[] = []) =>
  asNode({ apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, spec: { taints } });
const nodes = [
  node('master', { master: '', zone: 'a' }, [{ key: 'master', effect: 'NoSchedule' }]),
  node('a', { zone: 'a', cores: '4' }, [{ key: 'spot', effect: 'PreferNoSchedule' }]),
  node('b', { zone: 'b', cores: '16' }),
];
const affinity = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } },
});
const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
const everywhere = { tolerations: [{ operator: 'Exists' }] };

test.each([
  [{}, 'a b'],
  [everywhere, 'master a b'],
  [{ tolerations: [{ key: 'master' }] }, 'master a b'],
  [{ tolerations: [{ key: 'master', operator: 'Exists', effect: 'NoExecute' }] }, 'a b'],
  [{ nodeSelector: { zone: 'a' } }, 'a'],
  [{ ...everywhere, ...affinity(term('master', 'DoesNotExist')) }, 'a b'],
  [{ ...everywhere, ...affinity(term('master', 'Exists'), term('cores', 'Gt', '8')) }, 'master b'],
  [{ ...everywhere, ...affinity(term('cores', 'NotIn', '4')) }, 'master b'],
  [affinity({ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['b'] }] }), 'b'],
  [affinity({}), ''],
])('a pod with %j may run on "%s"', (spec, names) => {
  expect(
    nodes
      .filter((one) => admits(one, podTemplate({ spec })))
      .map(({ name }) => name)
      .join(' '),
  ).toBe(names);
});

const apart = (topologyKey, app) => ({
  affinity: { podAntiAffinity: { [REQUIRED]: [{ topologyKey, labelSelector: { matchLabels: { app } } }] } },
});

test.each([
  [{}, Infinity],
  [apart('zone', 'controller'), 2],
  [apart('zone', 'other'), Infinity],
  [{ containers: [{ ports: [{ hostPort: 80 }] }] }, 3],
  [{ containers: [{ ports: [{ containerPort: 80 }] }] }, Infinity],
  [{ hostNetwork: true, containers: [{ livenessProbe: { httpGet: { port: 29652 } } }] }, 3],
])('of pods with %j three nodes hold %d', (spec, room) => {
  expect(roomFor(podTemplate({ metadata: { labels: { app: 'controller' } }, spec }), nodes)).toBe(room);
});
