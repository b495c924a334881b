import { listAt, mapAt, mapTexts, textAt, type Data } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isApplication, toResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { foldersOf } from '../appsets/git';
import { ANY, fixedPartOf, sourcePathsOf, type SourcePath } from '../appsets/source-paths';
import { pathIn } from '../manifests/source-files';
import type { ReadsFile, SourceLoader } from './resolved-source';
import { folderSource } from './source';

type TemplateReads = Required<Pick<UncheckedInput, 'reads' | 'mayReadAnyFile'>>;

/** A condition or a loop may leave out the text after it, so all of that text becomes one wildcard. */
const withWildcards = (text: string): string =>
  text.replace(/\{\{(?!-?\s*(?:if|range|with)\b)[^{}]*\}\}|\{\{.*/gs, ANY);

function patternOf({ path }: SourcePath): RegExp {
  const source = path
    .split(new RegExp(`[${ANY}*]+`, 'u'))
    .map((part) => part.replace(/[^\w/]/g, '\\$&'))
    .join('.*');
  return new RegExp(`^${source}$`);
}

/** The template of a set, and the templates of its generators merged over it. */
function specsOf({ spec }: KubeObject): Data[] {
  const own = mapAt(spec, 'template.spec');
  const overrides = listAt(spec, 'generators').flatMap((entry) =>
    Object.values(mapAt(entry, [])).map((generator) => mapAt(generator, 'template.spec')),
  );
  const merged = overrides
    .filter((override) => override.source ?? override.sources)
    .map((override) => ({ ...override, source: { ...mapAt(own, 'source'), ...mapAt(override, 'source') } }));
  return [own, ...merged];
}

/** The files of this checkout that the Applications of a set could read, whatever its generators give. */
export async function templateReads(set: Resource, loader: SourceLoader): Promise<TemplateReads> {
  const snapshot = loader.rootSet.tree();
  const readers: ReadsFile[] = [];
  let mayReadAnyFile = /\b(sources?|path|valueFiles):/.test(textAt(set.object, 'spec.templatePatch') ?? '');
  const mayBeHere = async (path: SourcePath): Promise<boolean> =>
    path.repoURL.includes(ANY) ||
    (await loader.snapshotOf(path.repoURL, 'HEAD', [fixedPartOf(path)])) !== undefined;

  for (const spec of specsOf(set.object)) {
    const object = { ...set.object, kind: 'Application', spec: mapTexts(spec, withWildcards) };
    const application = toResource(object, { cluster: set.cluster, locate: (at) => set.locate(at) });
    if (!isApplication(application)) continue;
    for (const sourcePath of sourcePathsOf(object)) {
      if (!(await mayBeHere(sourcePath))) continue;
      const pattern = patternOf(sourcePath);
      if (sourcePath.path.replaceAll(ANY, '').replaceAll('/', '') === '') mayReadAnyFile = true;
      else if (!sourcePath.isFolder) readers.push((path) => pattern.test(path));
      else {
        const folders = sourcePath.path.includes(ANY)
          ? foldersOf(snapshot).filter((folder) => pattern.test(folder))
          : [sourcePath.path];
        const sources = application.sources.filter(({ path }) => path && pathIn(path) === sourcePath.path);
        for (const source of sources.flatMap((each) => folders.map((path) => ({ ...each, path })))) {
          const resolved = folderSource({ application, source, loader }, snapshot);
          readers.push(resolved.reads);
          mayReadAnyFile ||= resolved.mayHoldApplications;
        }
      }
    }
  }
  return { reads: (path) => readers.some((reads) => reads(path)), mayReadAnyFile };
}
