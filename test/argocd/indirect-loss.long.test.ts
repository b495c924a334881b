import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { indirectLosses } from '../sources/indirect-loss';
import { claim, folderApp } from '../sources/support';
import { until } from '../support/api-server';
import { DEFAULT_PROJECT } from '../support/manifests';
import { Workspace } from '../support/workspace';
import { application, APPLICATION_SET, describeWithArgocd, named, useArgocd } from './support/argocd';

describeWithArgocd('changes that lose data indirectly', () => {
  const cluster = useArgocd();
  const { server } = cluster;
  const find = (object) => server.get(object).catch(() => undefined);

  beforeAll(async () => {
    await cluster.startSets();
    await server.mustApply(DEFAULT_PROJECT);
  });

  /** Argo CD looks at the set and the Application before their root, which is the order that loses most. */
  async function look(name) {
    const annotations = { 'argocd.argoproj.io/application-set-refresh': 'true' };
    await server
      .patch(named(APPLICATION_SET, name, 'argocd'), { metadata: { annotations } })
      .catch(() => undefined);
    for (const one of [name, `root-${name}`]) {
      await cluster.refresh(one).catch(() => undefined);
      await sleep(4000);
    }
  }

  test.concurrent.each(indirectLosses('', '').map(([title], index) => [title, index]))(
    '%s',
    async (_, index) => {
      const name = `door-${process.pid}-${index}`;
      const { folder, url } = cluster.newRepository(name);
      const [, base, change, errors, claimName = 'data'] = indirectLosses(name, url)[index];
      const workspace = new Workspace(base);
      const push = () => workspace.commit().git('push', '-q', folder, 'main');
      push();
      const spec = { destination: { namespace: 'argocd' } };
      await server.mustApply(folderApp(`root-${name}`, 'apps', {}, { repoURL: url, spec }));
      const live = claim(claimName, { namespace: name });
      await until('the claim is there', () => find(live), 120);
      const volume = await cluster.folderOf(live);
      mkdirSync(volume, { recursive: true });
      writeFileSync(join(volume, 'file'), 'data');
      // Of two Applications with one object, the one that synced last can prune it.
      await look(name);
      await server.patch(application(name), { operation: { sync: {} } });
      await look(name);

      workspace.write(change);
      push();
      const isLost = () => !existsSync(join(volume, 'file'));
      for (let round = 0; round < (errors.length > 0 ? 12 : 3) && !isLost(); round += 1) await look(name);
      expect(isLost()).toBe(errors.length > 0);
    },
    400_000,
  );
});
