import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { name } from '../../../package.json';
import { findUp, readText, toPosix } from '../../load/files';

/** The folder of the running package. */
export function packageRoot(): string {
  return findUp(__dirname, 'templates/workflow.yaml') ?? __dirname;
}

export function readJson(path: string): unknown {
  try {
    return existsSync(path) ? JSON.parse(readText(path)) : undefined;
  } catch {
    throw new Failure(`${path} is not valid JSON.`, 'Correct it, and run again.');
  }
}

export function specIn(resource: unknown, dependency: string): string | undefined {
  return textAt(resource, ['dependencies', dependency]) ?? textAt(resource, ['devDependencies', dependency]);
}

/**
 * How a new repository in `folder` gets this same package. That is as the project that installed it asked for it: an
 * archive, a Git URL or a folder. A checkout or a global install has no such project, and is linked.
 */
export function dependencySpec(folder: string, root = packageRoot()): string {
  const project = dirname(dirname(root));
  const asked =
    basename(dirname(root)) === 'node_modules'
      ? specIn(readJson(join(project, 'package.json')), name)
      : undefined;
  if (asked !== undefined && !asked.startsWith('file:')) return asked;
  const path = asked === undefined ? root : resolve(project, asked.slice('file:'.length));
  return `file:${toPosix(relative(folder, path))}`;
}
