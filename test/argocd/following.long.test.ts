import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mapScalars } from '../../core/data';
import { HIDDEN } from '../../core/text';
import { CONFIG_MAPS, dataByName, ECHO, everyKind } from '../sources/every-kind';
import {
  applicationSet,
  claim,
  folderApp,
  folders,
  PRUNES_IN_BACKGROUND,
  settings,
  toolsEnv,
  writtenObjects,
} from '../sources/support';
import { until } from '../support/api-server';
import { DEFAULT_PROJECT } from '../support/manifests';
import { Workspace } from '../support/workspace';
import {
  APPLICATION,
  APPLICATION_SET,
  application,
  describeWithArgocd,
  named,
  useArgocd,
} from './support/argocd';

describeWithArgocd('following Applications', () => {
  const cluster = useArgocd({ 'kustomize.buildOptions': '--enable-helm' });
  const { server } = cluster;
  const env = toolsEnv();

  beforeAll(async () => {
    await cluster.startSets();
    cluster.charts.publish(ECHO);
    await server.mustApply(DEFAULT_PROJECT);
  });

  function pushed(name, filesFor) {
    const { folder, url } = cluster.newRepository(name);
    const workspace = new Workspace(filesFor(url)).commit();
    workspace.git('remote', 'add', 'origin', url);
    const push = () => workspace.commit().git('push', '-q', folder, 'main');
    push();
    return { workspace, push, url };
  }

  test('each kind of source and generator gives what Argo CD makes', async () => {
    const { workspace, url } = pushed('kinds', (repoURL) => everyKind(repoURL, cluster.charts.url));
    await server.mustApply(folderApp('root', 'apps', {}, { repoURL: url }));
    const { json } = await workspace.run(['render', 'root.yaml', '--output', 'out', '--format', 'json'], {
      env,
    });
    const ours = async () =>
      (await server.list(APPLICATION)).filter(({ spec }) => JSON.stringify(spec).includes(url));
    await until(
      'all have synced',
      async () => {
        const live = await ours();
        return (
          live.length >= json.applications.length &&
          live.every(({ status }) => status?.sync?.status === 'Synced')
        );
      },
      150,
    );

    const [live, written] = [await ours(), writtenObjects(workspace, 'out')];
    expect(live.map(({ metadata }) => metadata.name).sort()).toEqual(
      json.applications.map(({ name }) => name).sort(),
    );
    const generated = Object.keys(written)
      .filter((file) => file.endsWith('.set'))
      .flatMap((file) => written[file]);
    expect(generated).toHaveLength(12);
    for (const { metadata, spec } of generated) {
      const made = live.find((one) => one.metadata.name === metadata.name);
      // The values that are hidden here reach the ConfigMaps, which are compared below.
      const shown = mapScalars(spec, (value) => (String(value).includes(HIDDEN) ? expect.anything() : value));
      expect([made.spec, made.metadata.finalizers]).toEqual([shown, metadata.finalizers]);
    }
    const maps = (await server.list({ apiVersion: 'v1', kind: 'ConfigMap' })).map((one) => ({
      ...one,
      kind: 'ConfigMap',
    }));
    for (const name of Object.keys(CONFIG_MAPS)) {
      const own = maps.filter(
        ({ metadata }) => metadata.namespace === name && metadata.name !== 'kube-root-ca.crt',
      );
      expect([name, dataByName(own)]).toEqual([name, dataByName(written[name])]);
    }
  }, 240_000);

  const renameFolder = (name) => ({
    [`teams/${name}/claim.yaml`]: undefined,
    [`teams/${name}-new/claim.yaml`]: claim(),
  });
  const removeSet = () => ({ 'apps/set.yaml': undefined });

  test.concurrent.each([
    ['renamed', renameFolder, {}, 'deleted'],
    ['preserved', renameFolder, { preserveResourcesOnDeletion: true }, 'orphaned'],
    ['kept', renameFolder, { applicationsSync: 'create-update' }, 'orphaned'],
    ['removed', removeSet, {}, 'deleted'],
    ['removed-preserved', removeSet, { preserveResourcesOnDeletion: true }, 'orphaned'],
    ['removed-kept', removeSet, { applicationsSync: 'create-update' }, 'deleted'],
  ])(
    'the claim of a set has the fate that diff gives it: %s',
    async (name, change, syncPolicy, expected) => {
      const spec = {
        destination: { namespace: 'argocd' },
        ...(name === 'removed-kept' && PRUNES_IN_BACKGROUND),
      };
      const root = (repoURL) => folderApp(`root-${name}`, 'apps', {}, { repoURL, spec });
      const template = { syncPolicy: { automated: { prune: false }, syncOptions: ['CreateNamespace=true'] } };
      const { workspace, push, url } = pushed(name, (repoURL) => ({
        'root.yaml': root(repoURL),
        'apps/a.yaml': settings(name),
        'apps/set.yaml': applicationSet(
          name,
          [folders('teams/*', repoURL)],
          '{{path.basename}}',
          '{{path}}',
          { repoURL, template, syncPolicy },
        ),
        [`teams/${name}/claim.yaml`]: claim(),
      }));
      await server.mustApply(root(url));
      const live = claim('data', { namespace: name });
      await until('the claim is there', () => server.get(live).catch(() => undefined), 120);
      const file = join(await cluster.folderOf(live), 'file');
      writeFileSync(file, 'data');

      const { json } = await workspace
        .write(change(name))
        .run(['diff', '--base', 'HEAD', 'root.yaml', '--format', 'json'], { env });
      const { fate } = json.changes.find(({ target }) => target === `Application/${name}`).rendered[0];
      push();
      const set = named(APPLICATION_SET, name, 'argocd');
      await until(
        'the change has landed',
        async () => {
          await cluster.refresh(`root-${name}`);
          await server
            .patch(set, {
              metadata: { annotations: { 'argocd.argoproj.io/application-set-refresh': 'true' } },
            })
            .catch(() => undefined);
          await sleep(2000);
          return change === removeSet ? !(await server.get(set)) : server.get(application(`${name}-new`));
        },
        120,
      );
      await until('the file is erased', () => !existsSync(file), 20).catch(() => undefined);
      expect([fate, existsSync(file) ? 'orphaned' : 'deleted']).toEqual([expected, expected]);
    },
    300_000,
  );
});
