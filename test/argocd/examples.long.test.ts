import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { PROJECT, start, Workspace } from '../support/workspace';
import { describeWithArgocd, useArgocd } from './support/argocd';
import { Story } from './support/story';
import { mirrored, UPSTREAM_NEEDS } from './support/upstream';

describeWithArgocd(
  'the examples with the upstream charts',
  () => {
    const cluster = useArgocd();
    const project = new Workspace({}, PROJECT);

    test.concurrent.each(['eks', 'hetzner', 'homelab', 'synology', 'yandex'])(
      '%s ends Synced and Healthy, a second apply changes nothing, and status agrees',
      async (name) => {
        const s = new Story(cluster);
        const { root } = s.workspace;
        cpSync(join(PROJECT, 'infra/outputs'), join(root, 'infra/outputs'), { recursive: true });
        s.workspace.write({
          'clusters/test.yaml': mirrored(cluster, load(project.read(`clusters/${name}.yaml`))),
          'cdk8s.yaml': project.read('cdk8s.yaml').replace('bin/stowage.js', join(PROJECT, 'bin/stowage.js')),
        });
        expect(
          (await start(join(PROJECT, 'node_modules/.bin/cdk8s'), ['synth'], { cwd: root }).done).code,
        ).toBe(0);
        await s.push();
        const first = await s.live('apply');
        expect({ code: first.code, findings: first.json.findings }).toEqual({ code: 0, findings: [] });
        await s.converges();

        const written = async () =>
          (await s.applications()).map(({ spec, status }) => [spec, status.history]);
        const before = await written();
        const second = await s.live('apply');
        expect(second.code).toBe(0);
        expect(new Set(second.json.objects.map(({ action }) => action))).toEqual(
          new Set(['left to Argo CD']),
        );
        expect(await written()).toEqual(before);

        const { applications, classes } = (await s.live('status')).json;
        const rows = (await s.applications()).map(({ metadata, status }) => ({
          name: metadata.name,
          state: 'in step',
          sync: status.sync.status,
          health: status.health.status,
          version: status.sync.revision,
        }));
        expect(new Set(applications)).toEqual(new Set(rows));
        expect(new Set(classes.map(({ state }) => state))).toEqual(new Set(['in step', 'not managed']));
      },
      400_000,
    );
  },
  UPSTREAM_NEEDS,
);
