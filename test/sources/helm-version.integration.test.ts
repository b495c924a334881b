import { toYaml } from '../../core/yaml-text';
import { chartFiles, under, workload } from '../support/charts';
import { describeWith } from '../support/tools';
import { claim, folderApp, NEEDS, repository, toolsEnv } from './support';

const argocd = (tag) => ({
  'argocd/controller.yaml': workload('StatefulSet', 'argocd-application-controller', {
    containers: [{ name: 'main', image: `quay.io/argoproj/argocd:${tag}` }],
  }),
});

describeWith(NEEDS, 'a values file whose second document turns a claim off', () => {
  test.each([
    ['v3.4.2', []],
    ['v3.5.0', ['PersistentVolumeClaim/data']],
  ])('an upgrade of Argo CD from 3.4 to %s loses %j', async (tag, lost) => {
    const templates = {
      claim: `{{ if .Values.persist }}\n${toYaml(claim())}{{ end }}`,
      app: workload('Deployment', 'db', {}),
    };
    const workspace = repository({
      'apps/argocd.yaml': folderApp('argocd', 'argocd'),
      'apps/db.yaml': folderApp('db', 'db', { helm: { valueFiles: ['own.yaml'] } }),
      ...under(
        'db',
        chartFiles('db', '1.0.0', templates, { 'own.yaml': 'persist: true\n---\npersist: false\n' }),
      ),
      ...argocd('v3.4.1'),
    }).write(argocd(tag));
    const { json } = await workspace.run(['diff', 'root.yaml', '--base', 'HEAD', '--format', 'json'], {
      env: toolsEnv(),
    });
    expect(json.findings.filter(({ severity }) => severity === 'error').map(({ target }) => target)).toEqual(
      lost,
    );
  });
});
