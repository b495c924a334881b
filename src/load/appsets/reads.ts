import { posix } from 'node:path';
import { listAt, valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isTemplate } from './engine';
import {
  foldersAbove,
  gitGenerator,
  isChosen,
  matchesFile,
  matchesFolder,
  type Patterns,
} from './git-patterns';

/** A template may become anything, so only the text around it counts. */
function widened(pattern: string): string {
  const [before, after] = [
    pattern.slice(0, pattern.indexOf('{{')),
    pattern.slice(pattern.lastIndexOf('}}') + 2),
  ];
  const start = before.trimEnd().split('[')[0] ?? '';
  return posix.normalize(`${start}*${/^[\w./*-]*\.\w+$/.test(after) ? posix.basename(after) : ''}`);
}

function generatorReads(generator: unknown, path: string): boolean {
  const children = ['matrix', 'merge'].flatMap((kind) => listAt(generator, [kind, 'generators']));
  if (children.some((child) => generatorReads(child, path))) return true;
  const { directories, files } = gitGenerator(valueAt(generator, 'git'));
  const [patterns, candidates, matches] =
    directories.length > 0 ? [directories, foldersAbove(path), matchesFolder] : [files, [path], matchesFile];
  const fixed: Patterns = patterns.filter((pattern) => !isTemplate(pattern.path));
  const open = patterns.filter((pattern) => isTemplate(pattern.path) && !pattern.exclude);
  return candidates.some(
    (candidate) =>
      isChosen(fixed, candidate, matches) || open.some((one) => matchesFile(widened(one.path), candidate)),
  );
}

/** Whether adding, editing or removing this path of the repository can change what the set generates. Pure. */
export function setReads(set: KubeObject, path: string): boolean {
  return listAt(set, 'spec.generators').some((generator) => generatorReads(generator, path));
}
