import { existsSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { Failure } from '../../../core/errors';
import { withoutTrailingSlash } from '../../../core/text';
import { toYaml } from '../../../core/yaml-text';
import { loadSettings, SETTINGS_FILE } from '../../load/config/settings';
import { KUSTOMIZATION_NAMES } from '../../load/kustomize/finder';
import { findUp, toPosix } from '../../load/tree/files';
import { WorkingTree } from '../../load/tree/working-tree';
import { applicationsIn, readersOf } from './applications';
import { due, writeMissing } from './files';
import { isIgnored } from './git';
import { planJob } from './job';
import type { InitOptions, InitResult } from './options';
import { defaultSpec } from './package-file';

function namedRoots(folder: string, options: InitOptions): string[] {
  const conflict = '--roots adds a review to a repository, and makes no cluster.';
  if (options.driver ?? options.typescript ?? options.cluster)
    throw new Failure(conflict, 'Drop the other flags.');
  const roots = (options.roots ?? []).map((root) => withoutTrailingSlash(toPosix(normalize(root))));
  const missing = roots.find((root) => isAbsolute(root) || !existsSync(join(folder, root)));
  const hint = 'Name the files or folders that hold the root Applications.';
  if (missing !== undefined) throw new Failure(`${missing} is not a path in ${folder}.`, hint);
  return roots;
}

function settingsText(roots: readonly string[], { kubernetes, distribution }: InitOptions): string {
  const defaults = { ...(kubernetes && { kubernetes }), ...(distribution && { distribution }) };
  const settings = { roots, ...((kubernetes ?? distribution) && { defaults }) };
  return `# The files or folders that hold the root Applications or ApplicationSets.\n${toYaml(settings, { sort: false })}`;
}

const SOURCE_FILES = ['Chart.yaml', ...KUSTOMIZATION_NAMES];

/** Fails if a folder without Applications is a part of what Argo CD syncs, where the user wants no generator. */
export async function refuseMisplacedReview(folder: string): Promise<void> {
  const top = findUp(folder, '.git');
  const isSubfolder = top !== undefined && top !== folder;
  const isSource = SOURCE_FILES.some((file) => existsSync(join(folder, file)));
  if (!isSource && !(isSubfolder && (await applicationsIn(top, ['.'])))) return;
  const where = isSubfolder
    ? 'at the top of the repository'
    : 'in the repository that holds your Applications';
  throw new Failure(
    'This folder has no Application to review, so nothing was written.',
    `To add the review, run this ${where}. To generate manifests here, add --cluster NAME.`,
  );
}

/** Adds stowage.yaml and the job to a repository that has its own Applications. `found` stands in for `--roots`. */
export async function initReview(
  folder: string,
  options: InitOptions,
  found?: readonly string[],
): Promise<InitResult> {
  const roots = found ?? namedRoots(folder, options);
  const job = await planJob(folder, {
    forge: options.ci,
    url: options.repo,
    package: options.package ?? (await defaultSpec(folder)),
    isGenerated: false,
  });
  const { created, kept } = writeMissing(folder, {
    [SETTINGS_FILE]: settingsText(roots, options),
    ...job.files,
  });
  const listed = loadSettings(new WorkingTree(folder)).settings?.roots ?? [];
  const steps = due({
    'Add `roots` to stowage.yaml.': !found && !roots.every((root) => listed.includes(root)),
    [`stowage.yaml has no \`roots\`, so each review searches the whole folder for them. That works. To name them, add \`roots: ${JSON.stringify(roots)}\`.`]:
      found !== undefined && listed.length === 0,
    'Add node_modules/ to .gitignore.':
      existsSync(join(folder, 'node_modules')) && !(await isIgnored(folder, 'node_modules/x')),
  });
  const readers = readersOf(await applicationsIn(folder), created);
  const next = [...readers, ...steps, ...job.steps, 'Run: stowage render'];
  return {
    data: { created, changed: [], kept, next, ...(created.includes(SETTINGS_FILE) && { roots: found }) },
    isPackageComplete: true,
  };
}
