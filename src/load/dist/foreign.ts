import { join } from 'node:path';
import { InputError } from '../../../core/errors';
import { fileSubject, inputFinding, type Finding, type Severity } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { resourcesIn } from '../manifests/documents';
import { readText } from '../tree/files';
import { clusterOf, fileName, inDist } from './files';
import type { DistChanges } from './staleness';

const SWITCHES_TOOL = /\/(namespaces|extras|classes)\/(kustomization\.ya?ml|Chart\.yaml)$/;

function disruption(root: string, path: string, generated: ReadonlyMap<string, string>): string | undefined {
  if (SWITCHES_TOOL.test(path))
    return 'makes Argo CD build the folder with another tool, and prune or ignore what Stowage wrote there';
  let text = '';
  try {
    text = readText(join(root, inDist(path)), LIMITS.manifestBytes);
    const objects = resourcesIn(text, path, { allowDuplicateKeys: true });
    if (objects.length === 0 && path.endsWith('.json'))
      return 'is JSON but no manifest, which fails the sync';
    const folders = ['root', 'apps', 'namespaces', 'extras', 'classes'].map(
      (folder) => `${clusterOf(path)}/${folder}/`,
    );
    const twin = objects.find(({ object }) =>
      folders.some((folder) => generated.has(folder + fileName(object.kind, object.metadata.name))),
    );
    return twin && `repeats ${twin.target}, which Stowage generates`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Argo CD skips broken YAML that does not look like a manifest.
    const isRead =
      path.endsWith('.json') || ['apiVersion:', 'kind:', 'metadata:'].every((key) => text.includes(key));
    return isRead ? 'cannot be parsed, which fails the sync' : undefined;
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
