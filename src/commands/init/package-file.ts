import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { mapAt, textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { devDependencies, name as packageName } from '../../../package.json';
import { findUp, readText, toPosix } from '../../load/tree/files';
import { gitSpecOf } from './git';

export function packageRoot(): string {
  return findUp(__dirname, 'templates/github.yaml') ?? __dirname;
}

export function jsonText(value: unknown, spacing: string | number = 2): string {
  return `${JSON.stringify(value, null, spacing)}\n`;
}

function readJson(path: string): unknown {
  try {
    return existsSync(path) ? JSON.parse(readText(path)) : undefined;
  } catch {
    throw new Failure(`${path} is not valid JSON.`, 'Correct it, and run again.');
  }
}

function specIn(manifest: unknown, dependency: string): string | undefined {
  return textAt(manifest, ['dependencies', dependency]) ?? textAt(manifest, ['devDependencies', dependency]);
}

/** The npm spec with which the package.json in `folder` asks for Stowage. */
export const specOfProject = (folder: string): string | undefined =>
  specIn(readJson(join(folder, 'package.json')), packageName);

/**
 * The npm spec by which a new repository in `folder` gets this same package. It repeats the spec of the project that
 * installed it: an archive, a Git URL or a folder. A checkout or a global install has no such project, and is linked.
 */
export function dependencySpec(folder: string, root = packageRoot()): string {
  const project = dirname(dirname(root));
  const asked = basename(dirname(root)) === 'node_modules' ? specOfProject(project) : undefined;
  if (asked !== undefined && !asked.startsWith('file:')) return asked;
  const path = asked === undefined ? root : resolve(project, asked.slice('file:'.length));
  return `file:${toPosix(relative(folder, path))}`;
}

/** Where this copy came from. A clone gives its remote, which CI can reach as well. */
export async function defaultSpec(folder: string, root = packageRoot()): Promise<string> {
  return (await gitSpecOf(root)) ?? dependencySpec(folder, root);
}

/** The tools that a repository needs, at the versions that Stowage is tested with. */
export function dependenciesFor(spec: string, typescript: boolean): Record<string, string> {
  const { cdk8s, 'cdk8s-cli': cli, constructs } = devDependencies;
  const always = { cdk8s, 'cdk8s-cli': cli, [packageName]: spec, constructs };
  return typescript ? { ...always, typescript: devDependencies.typescript } : always;
}

/**
 * Adds the missing tools to a package.json that already depends on Stowage, and changes nothing else in it. Any other
 * package.json is left alone, and the result lists the packages that the user has to install.
 */
export function completePackage(folder: string, dependencies: Readonly<Record<string, string>>): string[] {
  const path = join(folder, 'package.json');
  const manifest = readJson(path);
  const lacking = Object.entries(dependencies).filter(([name]) => specIn(manifest, name) === undefined);
  if (specIn(manifest, packageName) === undefined) return lacking.map(([name, spec]) => `${name}@${spec}`);
  const merged = { ...mapAt(manifest, 'devDependencies'), ...Object.fromEntries(lacking) };
  const spacing = /^[ \t]+/m.exec(readFileSync(path, 'utf8'))?.[0] ?? 2;
  if (lacking.length > 0)
    writeFileSync(path, jsonText({ ...mapAt(manifest, []), devDependencies: merged }, spacing));
  return [];
}
