import { withValue } from '../../core/data';
import { SEEDS, errorsAbout } from '../server/mistypes/verdicts';
import { until } from '../support/api-server';
import { application, DEFAULT_PROJECT } from '../support/manifests';
import { Workspace } from '../support/workspace';
import { describeWithArgocd, useArgocd } from './support/argocd';

const [DEPLOYMENT] = SEEDS;
const MISSPELT = withValue(withValue(DEPLOYMENT, 'spec.replicas', undefined), 'spec.replcas', 2);
const PATCH = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: DEPLOYMENT.metadata,
  spec: { replicas: 3 },
};
const SERVER_SIDE = 'ServerSideApply=true';

describeWithArgocd('an object that does not fit its kind', () => {
  const cluster = useArgocd();
  let repoURL;

  beforeAll(async () => {
    const { folder, url } = cluster.newRepository('fields');
    new Workspace()
      .write({ 'misspelt/web.yaml': MISSPELT, 'patch/web.yaml': PATCH })
      .commit()
      .git('push', '-q', folder, 'main');
    repoURL = url;
    await cluster.server.mustApply(DEFAULT_PROJECT);
  });

  /** How the sync ends, and how many replicas the Deployment then has. */
  async function sync(path, syncOptions, existing?) {
    const { server } = cluster;
    const namespace = [path, ...syncOptions].join('-').replace(/=\w+/g, '').toLowerCase();
    await server.mustApply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    if (existing) await server.mustApply(withValue(existing, 'metadata.namespace', namespace));
    const spec = { destination: { namespace }, syncPolicy: { syncOptions } };
    const app = application(namespace, { repoURL, path, targetRevision: 'main' }, spec);
    await server.mustApply({ ...app, operation: { sync: { syncOptions } } });
    const phase = async () => (await server.get(app)).status?.operationState?.phase;
    await until('the sync ends', async () => /Succeeded|Failed/.test(await phase()));
    return [
      await phase(),
      (await server.get(withValue(DEPLOYMENT, 'metadata.namespace', namespace)))?.spec.replicas,
    ];
  }

  test.concurrent.each([[[]], [['Validate=false']], [['Replace=true']]])(
    'loses an unknown field under %j',
    async (options) => {
      expect(await sync('misspelt', options)).toEqual(['Succeeded', 1]);
      expect(errorsAbout(MISSPELT, options)).toEqual([expect.stringMatching(/drops it/)]);
    },
  );

  test.concurrent.each([[[SERVER_SIDE]], [[SERVER_SIDE, 'Validate=false']]])(
    'is refused for it under %j',
    async (options) => {
      expect(await sync('misspelt', options)).toEqual(['Failed', undefined]);
      expect(errorsAbout(MISSPELT, options)).toEqual([expect.stringMatching(/sync fails/)]);
    },
  );

  test.concurrent.each([[[SERVER_SIDE]], [[SERVER_SIDE, 'Validate=false']]])(
    'may be a patch under %j',
    async (options) => {
      expect(await sync('patch', options, DEPLOYMENT)).toEqual(['Succeeded', 3]);
      expect(errorsAbout(PATCH, options)).toEqual([]);
    },
  );
});
