import { readdirSync, symlinkSync } from 'node:fs';
import { chartFiles, configMap, under } from '../support/charts';
import { describeWith } from '../support/tools';
import { claim, folderApp, NEEDS, repository, settings, toolsEnv } from '../sources/support';

async function review(workspace, ...flags) {
  const args = ['diff', '--base', 'HEAD', '--format', 'json', 'root.yaml', ...flags];
  const { json } = await workspace.run(args, { env: toolsEnv() });
  return {
    findings: json.findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`),
    renders: json.renders.rendered + json.renders.cached,
  };
}

describeWith(NEEDS, 'the renders of a review', () => {
  const switches = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`s${index}`, false]));
  const allOn = Object.fromEntries(Object.keys(switches).map((key) => [key, true]));
  const lines = Object.keys(switches).map((key) => `${key}: "{{ if .Values.${key} }}on{{ end }}"`);
  const TAG = 'tag: "{{ .Values.tag }}"';
  const HOST = 'host: "{{ if .Values.ingress.enabled }}{{ .Values.ingress.host }}{{ end }}"';
  const chart = (...data) =>
    under(
      'chart',
      chartFiles(
        'web',
        '1.0.0',
        { main: configMap('main', [...lines, ...data].join('\n')) },
        { 'values.yaml': { ...switches, tag: 'v0', ingress: { enabled: false, host: 'a' } } },
      ),
    );
  const app = (values) => ({
    'apps/web.yaml': folderApp('web', 'chart', {
      helm: { valuesObject: { ...allOn, tag: 'v1', ...values } },
    }),
  });
  const base = { ...chart(TAG, HOST), ...app({}) };
  const [ERROR, WARNING] = ['error dead-value Application/web', 'warning dead-value Application/web'];

  test.each([
    ['another tag', app({ tag: 'v2' }), [], 2],
    ['a comment in a template', chart(TAG, HOST, '# A note.'), [], 2],
    ['a misspelt key', app({ tga: 'v2' }), [ERROR], 4],
    ['a value of a feature that is off', app({ ingress: { host: 'b' } }), [WARNING], 4],
    ['a template that no longer reads a value', chart(HOST), [WARNING], 6],
  ])('%s', async (_, change, findings, most) => {
    const result = await review(repository(base).write(change));
    expect(result.findings).toEqual(findings);
    expect(result.renders).toBeLessThanOrEqual(most);
  });

  test('a value that stated the default is tried once it does not', async () => {
    const workspace = repository({ ...base, ...app({ ingress: { host: 'a' } }) });
    expect((await review(workspace.write(app({ ingress: { host: 'b' } })))).findings).toEqual([WARNING]);
  });

  test.each([
    ['another API', 'monitoring.coreos.com/v1', 2],
    ['its own CRD', 'example.com/v1', 4],
  ])('a chart with a CRD that tests for %s', async (_, api, renders) => {
    const crd = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'things.example.com' },
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: { kind: 'Thing', plural: 'things' },
        versions: [
          { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
        ],
      },
    };
    const asking = chart(TAG, HOST, `has: "{{ .Capabilities.APIVersions.Has "${api}" }}"`);
    const workspace = repository({ ...base, ...asking, 'chart/crds/things.yaml': crd });
    expect((await review(workspace.write(app({ tag: 'v2' })))).renders).toBe(renders);
  });

  test('a chart that prints a random string is rendered twice on each side', async () => {
    const workspace = repository({ ...base, ...chart(TAG, HOST, 'nonce: "{{ randAlpha 8 }}"') });
    expect((await review(workspace.write(app({ tag: 'v2' })))).renders).toBe(4);
  });
});

describeWith(NEEDS, 'what was found at the base holds only for the same files', () => {
  const kustomization = (...resources) => ({ resources });
  const child = folderApp('child', 'child');
  const base = {
    'apps/web.yaml': folderApp('web', 'overlay'),
    'overlay/kustomization.yaml': kustomization('../base'),
    'base/kustomization.yaml': kustomization('settings.yaml'),
    'base/settings.yaml': settings('web'),
    'child/claim.yaml': { ...claim(), spec: { ...claim().spec, accessModes: ['ReadWriteOne'] } },
  };
  const hasChild = ({ findings }) =>
    findings.some((finding) => finding.endsWith('PersistentVolumeClaim/data'));

  test('a base that gains an Application', async () => {
    const change = {
      'base/kustomization.yaml': kustomization('settings.yaml', 'child.yaml'),
      'base/child.yaml': child,
    };
    expect(hasChild(await review(repository(base).write(change)))).toBe(true);
  });

  test('what an earlier review has found does not hide a later commit', async () => {
    const workspace = repository(base);
    const flags = ['--cache-dir', workspace.path('.git/cache')];
    const edit = (value) => workspace.write({ 'base/settings.yaml': settings('web', { value }) });
    expect((await review(edit('a'), ...flags)).findings).toEqual([]);
    expect(readdirSync(workspace.path('.git/cache/facts'))).toHaveLength(1);
    expect((await review(edit('b'), ...flags)).findings).toEqual([]);

    const withClaim = { 'base/kustomization.yaml': kustomization('settings.yaml', 'claim.yaml') };
    workspace.write({ ...withClaim, 'base/claim.yaml': claim('data') }).commit();
    const { findings } = await review(workspace.write({ 'base/claim.yaml': claim('date') }), ...flags);
    expect(findings).toContain('error object-removed PersistentVolumeClaim/data');
  });

  test('a link that gives a missing base', async () => {
    const workspace = repository({
      ...base,
      'overlay/kustomization.yaml': kustomization('../base', '../more/inner'),
      'elsewhere/inner/kustomization.yaml': kustomization('child.yaml'),
      'elsewhere/inner/child.yaml': child,
    });
    symlinkSync('elsewhere', workspace.path('more'));
    expect(hasChild(await review(workspace))).toBe(true);
  });

  test('a file that is edited in the working tree keeps its old content at the base', async () => {
    const workspace = repository({ ...base, 'base/settings.yaml': claim('data') });
    const { findings } = await review(workspace.write({ 'base/settings.yaml': claim('date') }));
    expect(findings).toContain('error object-removed PersistentVolumeClaim/data');
  });
});
