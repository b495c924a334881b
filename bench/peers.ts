import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { canonical } from '../core/data';
import { sha256 } from '../src/load/helm/cache';
import { writeTree } from '../src/load/tree/files';
import { PROJECT } from './measure';
import type { Job } from './measure';

/* Three other ways to the same objects. Each is handed them ready-made, and validates nothing. */

const FLOOR = `const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { dump } = require('js-yaml');
const made = new Set();
for (const [path, object] of Object.entries(JSON.parse(readFileSync('objects.json', 'utf8')).objects)) {
  if (!made.has(dirname(path))) mkdirSync('floor/' + dirname(path), { recursive: true });
  made.add(dirname(path));
  writeFileSync('floor/' + path, dump(object));
}
`;

const STOCK = `import { readFileSync } from 'fs';
import { ApiObject, ApiObjectProps, App, Chart } from 'cdk8s';
const app = new App();
const objects: Record<string, ApiObjectProps> = JSON.parse(readFileSync('objects.json', 'utf8')).objects;
for (const [path, object] of Object.entries(objects)) {
  // One chart per component. What belongs to none goes with the first.
  const id = path.split('/')[0] + '-' + (/subdir|hcloud|efs/.exec(path) ?? 'nfs');
  new ApiObject(app.node.tryFindChild(id) ?? new Chart(app, id), path, object);
}
app.synth();
`;

function yamlFiles(folder: string): [path: string, text: string][] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.yaml'),
  );
  return paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]);
}

/** Equal for outputs that hold the same objects, in whatever files and order. */
export function fingerprint(output: string): string {
  const texts = output.endsWith('stdout')
    ? [readFileSync(output, 'utf8')]
    : yamlFiles(output).map(([, text]) => text);
  return sha256(
    texts
      .flatMap((text) => loadAll(text).filter(Boolean).map(canonical))
      .sort()
      .join('\n'),
  );
}

/** Sets the peers up in `folder`, for the objects that are in its `dist/`. */
export function preparePeers(folder: string): Record<'floor' | 'helm' | 'stock cdk8s', Job> {
  const objects = Object.fromEntries(
    yamlFiles(join(folder, 'dist')).map(([path, text]) => [path, loadAll(text)[0]]),
  );
  const cwd = join(folder, 'peers');
  writeTree(cwd, [
    ['objects.json', JSON.stringify({ objects })],
    ['floor.js', FLOOR],
    ['chart/Chart.yaml', 'apiVersion: v2\nname: app-of-apps\nversion: 1.0.0\n'],
    ['chart/templates/all.yaml', '{{- range .Values.objects }}\n---\n{{ toYaml . }}\n{{- end }}\n'],
    ['main.ts', STOCK],
    ['package.json', '{}'],
    [
      'tsconfig.json',
      JSON.stringify({
        compilerOptions: { target: 'es2022', module: 'node16', strict: true, types: ['node'], rootDir: '.' },
      }),
    ],
    ['cdk8s.yaml', 'language: typescript\napp: npx ts-node main.ts\noutput: stock\n'],
  ]);
  symlinkSync(join(PROJECT, 'node_modules'), join(cwd, 'node_modules'));
  return {
    floor: { cwd, command: [process.execPath, 'floor.js'], clean: 'floor' },
    helm: { cwd, command: ['helm', 'template', 'chart', '-f', 'objects.json'] },
    'stock cdk8s': { cwd, command: ['npx', 'cdk8s', 'synth'] },
  };
}
