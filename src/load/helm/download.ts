import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { isInside } from '../tree/files';
import { tryGit } from '../tree/git';
import type { Outcome } from '../tree/process';
import { scratchFolder } from '../tree/scratch';
import { readArchive, type ChartFiles } from './chart-files';
import type { Toolbox } from './toolbox';

/** One version of one chart. */
export interface ChartRef extends ChartAddress {
  readonly version: string;
}

export function describeChart(ref: ChartRef): string {
  return `${chartNameOf(ref)} ${ref.version}`;
}

export function isInGit({ repo, path }: ChartAddress): boolean {
  return path !== undefined && !repo.startsWith('oci://');
}

/** The repository did not answer, so it says nothing about the chart. */
export class Unreachable extends Failure {}

function unavailable(ref: ChartRef, stderr: string): Failure {
  const isMissing =
    /version .* not found|not found in .* repository|no chart version|: not found|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i.test(
      stderr,
    );
  const login = isInGit(ref) ? 'your Git credentials' : '`helm repo add` or `helm registry login`';
  return new (isMissing ? Failure : Unreachable)(
    withoutUrlCredentials(
      `${describeChart(ref)} ${isMissing ? 'does not exist in' : 'cannot be fetched from'} ${ref.repo}: ${stderr.replace(/^Error: /, '')}`,
    ),
    isMissing
      ? 'Check the name and the version.'
      : `Check the URL, the network and, for a private repository, ${login}. Offline, supply the chart with --charts DIR.`,
  );
}

/** `helm pull --repo` ignores stored credentials, so a repository that the user has added is pulled by its name. */
async function pullFromRepository(
  tools: Toolbox,
  { repo, chart = '' }: ChartRef,
  flags: string[],
): Promise<Outcome> {
  const listed = await tools.helm(['repo', 'list', '--output=json']);
  const bare = (url = ''): string => withoutTrailingSlash(url);
  const added = mapsAt(listed.ok ? JSON.parse(listed.stdout.toString()) : [], []).find(
    (one) => bare(textAt(one, 'url')) === bare(repo),
  );
  const name = textAt(added, 'name');
  const cache = `--repository-cache=${scratchFolder()}`;
  if (name === undefined) return tools.helm(['pull', ...flags, cache, `--repo=${repo}`, '--', chart]);
  const updated = await tools.helm(['repo', 'update', cache, '--', name]);
  if (/Unable to get an update/.test(updated.stdout.toString()))
    return {
      ...updated,
      ok: false,
      stderr: updated.stdout
        .toString()
        .replace(/^Hang tight.*|^Update Complete.*/gm, '')
        .trim(),
    };
  return tools.helm(['pull', ...flags, cache, '--', `${name}/${chart}`]);
}

async function pullFromRegistry(
  tools: Toolbox,
  { repo, chart }: ChartRef,
  flags: string[],
): Promise<Outcome> {
  const url = `oci://${withoutTrailingSlash(repo.replace(/^oci:\/\//, ''))}${chart === undefined ? '' : `/${chart}`}`;
  const outcome = await tools.helm(['pull', ...flags, '--', url]);
  // As with container tools, only a registry on this machine may do without TLS.
  const isPlainLocal =
    /^oci:\/\/(localhost|127\.0\.0\.1)[:/]/.test(url) && outcome.stderr.includes('HTTP response to HTTPS');
  return isPlainLocal ? tools.helm(['pull', ...flags, '--plain-http', '--', url]) : outcome;
}

export async function pullChart(tools: Toolbox, ref: ChartRef): Promise<ChartFiles> {
  const folder = scratchFolder();
  const flags = [`--version=${ref.version}`, `--destination=${folder}`];
  const isRegistry = ref.repo.startsWith('oci://') || !ref.repo.includes('://');
  const { ok, stderr } = await (isRegistry ? pullFromRegistry : pullFromRepository)(tools, ref, flags);
  const [archive] = readdirSync(folder);
  if (!ok || archive === undefined) throw unavailable(ref, stderr);
  return readArchive(join(folder, archive), describeChart(ref));
}

/** Checks the revision out into scratch space, and gives that folder and the chart's in it. */
export async function checkOut(
  tools: Toolbox,
  ref: ChartRef,
): Promise<{ readonly top: string; readonly folder: string }> {
  const top = scratchFolder();
  const folder = join(top, ref.path ?? '');
  if (!/^\w[\w./+-]*$/.test(ref.version) || !isInside(top, folder)) {
    throw new Failure(
      `${describeChart(ref)} names no single revision and folder of its repository.`,
      'Use a tag or a commit.',
    );
  }
  // In a Git hook these point at the user's own repository.
  const env = {
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_LFS_SKIP_SMUDGE: '1',
  };
  const settings = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'protocol.ext.allow=never'].flatMap(
    (one) => ['-c', one],
  );
  const git = (...args: string[]): Promise<Outcome> =>
    tryGit(top, [...settings, ...args], { env, timeoutMs: tools.options.timeout });

  await git('init', '--quiet');
  let [outcome, revision] = [
    await git('fetch', '--quiet', '--depth=1', '--', ref.repo, ref.version),
    'FETCH_HEAD',
  ];
  if (!outcome.ok && /shallow|unadvertised|not our ref/.test(outcome.stderr)) {
    // Not every server hands out a single commit.
    outcome = await git(
      'fetch',
      '--quiet',
      '--',
      ref.repo,
      '+refs/heads/*:refs/remotes/*',
      '+refs/tags/*:refs/tags/*',
    );
    revision = ref.version;
  }
  if (outcome.ok) outcome = await git('checkout', '--quiet', revision, '--');
  if (!outcome.ok) throw unavailable(ref, outcome.stderr);
  return { top, folder };
}
