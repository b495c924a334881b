import { InputError } from '../../core/errors';
import { fileSubject, inputFinding, type Finding, type Severity } from '../../core/finding';
import { LIMITS } from '../../core/limits';
import { isMeantAsManifest, resourcesIn } from '../load/manifests/documents';
import { WorkingTree } from '../load/tree/working-tree';
import { clusterOf, fileName, inDist, roleOf } from './files';
import type { DistChanges } from './staleness';
import { throughLast } from '../../core/text';

function disruption(root: string, path: string, generated: ReadonlyMap<string, string>): string | undefined {
  if (roleOf(path) === 'tool')
    return 'makes Argo CD build the folder with another tool, and prune or ignore what Stowage wrote there';
  if (roleOf(path) !== 'manifest') return undefined;
  let text = '';
  try {
    text = new WorkingTree(root).read(inDist(path), LIMITS.manifestBytes);
    const objects = resourcesIn(text, path, { allowDuplicateKeys: true });
    if (objects.length === 0 && path.endsWith('.json'))
      return 'is JSON but no manifest, which fails the sync';
    const folders = [
      throughLast(path, '/'),
      ...['root', 'apps', 'namespaces', 'extras', 'classes'].map((folder) => `${clusterOf(path)}/${folder}/`),
    ];
    const twin = objects.find(({ object }) =>
      folders.some((folder) => generated.has(folder + fileName(object.kind, object.metadata.name))),
    );
    return twin && `repeats ${twin.target}, which Stowage generates`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return text !== '' && isMeantAsManifest(path, text)
      ? 'cannot be parsed, which fails the sync'
      : undefined;
  }
}

/** Files of the user's in `dist/` that keep their folder from syncing as Stowage wrote it. */
export function disruptiveFiles(
  root: string,
  { foreign }: DistChanges,
  generated: ReadonlyMap<string, string>,
  severity: Severity = 'error',
): Finding[] {
  return foreign.flatMap((path) => {
    const cause = disruption(root, path, generated);
    const subject = fileSubject(inDist(path), clusterOf(path));
    return cause
      ? inputFinding('disruptive-file', subject, {
          severity,
          message: `${inDist(path)} ${cause}.`,
          hint: 'Move it out of this folder.',
        })
      : [];
  });
}
