import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { Failure } from '../../../core/errors';
import { hasUrlCredentials } from '../../../core/secrets';
import { isInside, toPosix } from '../../load/tree/files';
import { isIgnored } from './git';

/** Where a job gets Stowage. */
export interface PackageSource {
  /** What npm is asked for. A path is relative to the folder of stowage.yaml. */
  readonly spec: string;
  readonly action?: { readonly repository: string; readonly ref: string };
  /** What the user has to do before CI can get it. */
  readonly steps: readonly string[];
}

const ELSEWHERE =
  'Replace it with a Git URL, the URL of an archive, or an archive that you commit. `init --package` takes each of them.';

async function fromPath(written: string, folder: string, top: string): Promise<PackageSource> {
  const file = resolve(folder, written);
  const path = toPosix(relative(folder, file)) || '.';
  const stats = statSync(file, { throwIfNoEntry: false });
  const spec = `file:${path}`;
  const cannot = (why: string): PackageSource => ({
    spec,
    steps: [`CI cannot get Stowage from ${spec}, because ${why}`],
  });
  if (!isInside(top, file) || stats?.isDirectory())
    return cannot(`that is a path on this machine. ${ELSEWHERE}`);
  if (!stats) return cannot(`there is no such file. ${ELSEWHERE}`);
  if (await isIgnored(folder, path)) return cannot('Git ignores it. Commit it with `git add --force`.');
  return { spec, steps: [`Commit ${path}, from which CI installs Stowage.`] };
}

/** Reads `--package`, or the npm spec of this copy. `top` is the top of the repository that `folder` is in. */
export async function packageSource(written: string, folder: string, top: string): Promise<PackageSource> {
  if (hasUrlCredentials(written))
    throw new Failure('The address of Stowage holds credentials.', 'Give --package one that has none.');
  if (/^(file:|\.|\/)|^[^:]*\.(tgz|tar\.gz)$/.test(written))
    return fromPath(written.replace(/^file:(\/\/(?=\/))?/, ''), folder, top);
  const [, repository, ref] = /^([\w-]+\/[\w.-]+)@([\w./-]+)$/.exec(written) ?? [];
  if (repository && ref)
    return { spec: `github:${repository}#${ref}`, action: { repository, ref }, steps: [] };

  // Without its prefix, npm takes the URL of a repository for that of an archive.
  const spec = written
    .replace(/^(?=[\w-]+@[\w.-]+:)/, 'git+ssh://')
    .replace(/^(?=ssh:|https?:[^#]*\.git(?:#|$))/, 'git+');
  if (/^git\+file:|^[\w+]+:\/\/(localhost|127\.0\.0\.1)[:/]/.test(spec))
    return {
      spec,
      steps: [`CI cannot get Stowage from ${spec}, because that is on this machine. ${ELSEWHERE}`],
    };
  if (spec.startsWith('git+ssh:'))
    return { spec, steps: [`CI needs an SSH key for ${spec}. Add a step that installs one, or use HTTPS.`] };
  if (spec.includes(':')) return { spec, steps: [] };
  return {
    spec,
    steps: [`npm takes ${spec} for the name of a package or a repository. Make sure that it is yours.`],
  };
}
