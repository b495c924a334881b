import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { preProcessFile } from 'typescript';

const TOP = join(__dirname, '..');
const FILES = ['core', 'charts', 'systems', 'src'].flatMap((folder) =>
  readdirSync(join(TOP, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(folder, file)),
);

/** Imports of types and dynamic imports count too. */
function importsOf(file) {
  return preProcessFile(readFileSync(join(TOP, file), 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '')))
    .flatMap(
      (path) => [`${path}.ts`, join(path, 'index.ts')].find((name) => existsSync(join(TOP, name))) ?? [],
    );
}

test('no source files import each other in a cycle', () => {
  const visited = new Set();
  const cycles: string[] = [];
  const visit = (file, chain) => {
    if (chain.includes(file)) cycles.push([...chain.slice(chain.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of new Set(importsOf(file))) visit(imported, [...chain, file]);
  };
  for (const file of FILES) visit(file, []);
  // The types of a release and of the objects that it renders refer to each other.
  const filesIn = (cycle) => [...new Set(cycle.split(' → '))].sort();
  expect(cycles.map(filesIn)).toEqual([['core/model/release.ts', 'core/model/resource.ts']]);
});
