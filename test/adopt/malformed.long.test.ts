import fc from 'fast-check';
import { forEachScalar, withValue } from '../../core/data';
import { Failure } from '../../core/errors';
import { application, CHARTS, LOCAL, namespace, project, storageClass } from '../support/manifests';
import { adopt } from './adopting';

const metadata = {
  labels: { a: 'b' },
  annotations: { 'argocd.argoproj.io/sync-wave': '1' },
  finalizers: ['a'],
};
const helm = {
  releaseName: 'a',
  valuesObject: { controller: { replicas: 2 } },
  parameters: [{ name: 'a', value: 'b' }],
};
const syncPolicy = {
  automated: { prune: true },
  retry: { limit: 1, backoff: { factor: 2 } },
  syncOptions: ['PruneLast=true'],
};
const INPUT = [
  application(
    'nfs',
    { ...CHARTS.nfs, helm },
    { project: 'nfs', destination: { namespace: 'csi' }, syncPolicy, ignoreDifferences: [{ kind: 'A' }] },
    metadata,
  ),
  project('nfs', {
    sourceRepos: ['*'],
    destinations: [{ server: LOCAL, namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
    orphanedResources: { warn: true },
  }),
  storageClass(
    'fast',
    'nfs.csi.k8s.io',
    { parameters: { server: 'a', share: '/b' }, mountOptions: ['hard'], reclaimPolicy: 'Retain' },
    metadata,
  ),
  namespace('csi', metadata),
];

const paths = new Map();
forEachScalar(INPUT, (_, path) =>
  path.forEach((__, end) => paths.set(path.slice(0, end + 1).join(), path.slice(0, end + 1))),
);
const JUNK = [null, '', 'A b', 'constructor', 7, true, [], [null], [[1]], {}, { a: { b: 1 } }];

test('whatever is wrong with a field, the file that is written is well-formed, or none is', async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...paths.values()),
    fc.constantFrom<unknown>(...JUNK),
    async (path, junk) => {
      const result = await adopt(withValue(INPUT, path, junk)).catch((error) =>
        error instanceof Failure ? undefined : Promise.reject(error),
      );
      if (result?.text === undefined) return;
      const rules = (await result.workspace.synth()).findings.map(({ rule }) => rule);
      expect(
        rules.filter((rule) => /^(invalid|unknown|unreadable|duplicate|conflicting)-/.test(rule)),
      ).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
