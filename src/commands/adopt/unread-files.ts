import { basename, resolve } from 'node:path';
import { fileSubject, type Finding } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { count, listed } from '../../../core/text';
import { readText } from '../../load/files';
import { NO_OBJECT, type ReadManifests } from '../../load/manifests/read';
import { legacyFinding } from '../../rules/legacy';
import { leftInPlace, notAdopted } from './notes';

/** The keys with which Kustomize changes the objects that it lists. */
const TRANSFORMS =
  /^(patches\w*|name(Prefix|Suffix)|common\w+|labels|replacements|transformers|components|helmCharts):/m;

/** The files that gave no object, so that none is passed over in silence. */
export function unreadFiles({ skipped, unrelated }: ReadManifests, cwd: string): Finding[] {
  const empty = skipped.filter(({ reason }) => reason === NO_OBJECT).flatMap(({ file }) => file ?? []);
  const others = [...unrelated, ...empty];
  const kustomized = others.flatMap((file) => {
    if (!/^kustomization\.ya?ml$/.test(basename(file))) return [];
    const [, key] = TRANSFORMS.exec(readText(resolve(cwd, file), LIMITS.manifestBytes)) ?? [];
    if (key === undefined) return [];
    return legacyFinding('adoption-difference', fileSubject(file), {
      severity: 'warning',
      message: `The kustomization has ${key}, which adopt does not apply: what runs may differ from the files.`,
      hint: 'Pipe in what `kubectl kustomize` builds instead.',
    });
  });
  const message = `No Application, project, class or namespace is in ${count(others.length, 'file')}: ${listed(others)}.`;
  const files = { cluster: '', target: 'File/*', locate: () => ({}) };
  return [
    ...skipped
      .filter(({ reason }) => reason !== NO_OBJECT)
      .map(({ file = '', line, reason }) =>
        notAdopted(fileSubject(file, '', line), reason, 'Nothing of it is adopted.'),
      ),
    ...kustomized,
    ...(others.length > 0
      ? [leftInPlace(files, message, 'Keep those that something else still reads.')]
      : []),
  ];
}
