import { join } from 'node:path';
import { toYaml } from '../core/yaml-text';
import { writeTree } from '../src/load/tree/files';
import { commitAll, goal, measure, SCRATCH, STOWAGE } from './measure';

export const REPO = 'https://git.example.com/bench.git';
const TEMPLATE = `{{- range $index := until 8 }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: "{{ $.Release.Name }}-{{ $index }}" }
data: {{ toJson $.Values.settings }}
{{- end }}
`;

const valuesOf = (mark: string): string =>
  toYaml({
    settings: Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [`key${index}`, `${mark}-${index}`]),
    ),
  });

export function application(name: string, source: object): string {
  const spec = {
    project: 'default',
    destination: { name: 'in-cluster', namespace: name },
    source: { repoURL: REPO, ...source },
  };
  return toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec,
  });
}

/** Every other Application is a chart with a values file, and the rest are kustomizations. One values file has an edit. */
function writeRepository(size: number): { readonly cwd: string; readonly plain: string } {
  const cwd = join(SCRATCH, `follow-${size}`);
  const names = Array.from({ length: size }, (_, index) => `app${index}`);
  const filesOf = (name: string, index: number): [string, string][] =>
    index % 2 === 0
      ? [
          [
            `apps/${name}.yaml`,
            application(name, { path: 'chart', helm: { valueFiles: [`../values/${name}.yaml`] } }),
          ],
          [`values/${name}.yaml`, valuesOf(name)],
        ]
      : [
          [`apps/${name}.yaml`, application(name, { path: `overlays/${name}` })],
          [
            `overlays/${name}/kustomization.yaml`,
            toYaml({ resources: ['../../base'], namePrefix: `${name}-` }),
          ],
        ];
  writeTree(cwd, [
    ['root.yaml', application('root', { path: 'apps' })],
    ['chart/Chart.yaml', toYaml({ apiVersion: 'v2', name: 'chart', version: '1.0.0' })],
    ['chart/templates/all.yaml', TEMPLATE],
    ['base/kustomization.yaml', toYaml({ resources: ['one.yaml'] })],
    ['base/one.yaml', toYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'one' } })],
    ...names.flatMap(filesOf),
  ]);
  commitAll(cwd);
  writeTree(cwd, [['values/app0.yaml', valuesOf('edited')]]);
  const calls = names.map((name, index) =>
    index % 2 === 0
      ? `helm template ${name} chart -f values/${name}.yaml`
      : `kustomize build overlays/${name}`,
  );
  return { cwd, plain: calls.join(' && ') };
}

export function benchFollow(): void {
  const [small, large] = [writeRepository(10), writeRepository(100)];
  const flags = ['root.yaml', '--repo-url', REPO, '--offline', '--cache-dir'];
  const diff = [...STOWAGE, 'diff', '--base', 'HEAD', ...flags, '../follow-cache'];
  const review = measure(
    'diff of one values file, warm',
    {
      '10 Applications': { cwd: small.cwd, command: diff },
      '100 Applications': { cwd: large.cwd, command: diff },
    },
    7,
  );
  goal('100 / 10', review['100 Applications'].seconds / review['10 Applications'].seconds, 'at most', 2);
  const render = measure(
    'render of 100 Applications, cold',
    {
      'helm and kustomize': { cwd: large.cwd, command: ['sh', '-c', large.plain] },
      stowage: {
        cwd: large.cwd,
        command: [...STOWAGE, 'render', ...flags, '.git/cache'],
        clean: '.git/cache',
      },
    },
    5,
  );
  goal(
    'stowage / the plain calls',
    render.stowage.seconds / render['helm and kustomize'].seconds,
    'at most',
    1,
  );
}
