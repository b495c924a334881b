import { READINGS, writeReadings } from '../sources/readings';
import { until } from '../support/api-server';
import { DEFAULT_PROJECT } from '../support/manifests';
import { Workspace } from '../support/workspace';
import { application, describeWithArgocd, useArgocd } from './support/argocd';

describeWithArgocd('how Argo CD reads a source', () => {
  const cluster = useArgocd();

  beforeAll(async () => {
    const { url, folder } = cluster.newRepository('readings');
    const workspace = new Workspace();
    const applications = writeReadings(workspace, url);
    workspace.commit().git('push', '-q', '--tags', folder, 'main');
    for (const object of [DEFAULT_PROJECT, ...applications]) await cluster.server.mustApply(object);
  }, 120_000);

  /** The names of the objects that are synced, without hooks. */
  async function outcomeOf(name) {
    const { status = {} } = await cluster.server.get(application(name));
    const { conditions = [], operationState, sync, resources = [] } = status;
    const hasFailed = /Failed|Error/.test(operationState?.phase) || operationState?.retryCount > 0;
    if (hasFailed || conditions.some(({ type }) => type.endsWith('Error'))) return 'refused';
    if (sync?.status !== 'Synced' || operationState?.phase === 'Running') return undefined;
    return resources.filter(({ hook }) => !hook).map((resource) => resource.name);
  }

  test.each(READINGS.map(([name, , , expected]) => [name, expected]))(
    '%s',
    async (name, expected) => {
      await until(`${name} is synced or refused`, () => outcomeOf(name));
      expect(await outcomeOf(name)).toEqual(expected instanceof RegExp ? 'refused' : expected);
    },
    200_000,
  );
});
