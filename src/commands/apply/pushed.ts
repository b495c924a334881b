import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { normalizeRepo } from '../../../core/argocd/project';
import { fileSubject, finding, type Finding } from '../../../core/finding';
import { liveSubject } from '../../../core/model/live-cluster';
import { withoutTrailingSlash } from '../../../core/text';
import { isCommit } from '../../../core/versions';
import { inDist } from '../../generate/files';
import { askGit, isBlobOf, listEntries, objectId, type GitEntry } from '../../load/tree/git';
import { APPLY_RULES } from '../../rules/tables/apply';
import type { Desired } from '../synth/desired';

export interface Pushed {
  readonly findings: readonly Finding[];
  /** What Argo CD should be reading. */
  readonly commit?: string;
  /** Whether this clone knows the revision, and the revision has the same files for the cluster. */
  readonly holdsOurFiles: (revision: string) => Promise<boolean>;
}

const OR_UNPUSHED = 'Or pass --unpushed, to go on without the Applications that read this repository.';

/** People clone over SSH what Argo CD reads over HTTPS. */
export function isSameRepo(a: string, b: string): boolean {
  const bareUrl = (url: string): string =>
    normalizeRepo(withoutTrailingSlash(url)).replace(/^(\w+:\/\/)?([^/]*@)?([^/:]+)(:\d+)?/, '$3');
  return bareUrl(a) === bareUrl(b);
}

/** Argo CD may know the repository by an address that only the cluster can reach, so no remote needs to match. */
function chooseRemote(listing: string, url: string): string {
  const remotes = [...listing.matchAll(/^(\S+)\t(.*) \(fetch\)/gm)];
  const matching = remotes.filter(([, , address = '']) => isSameRepo(address, url));
  const candidates = (matching.length > 0 ? matching : remotes).map(([, name]) => name);
  return candidates.includes('origin') ? 'origin' : (candidates[0] ?? 'origin');
}

function refsFor(revision: string, remote: string): string[] {
  if (isCommit(revision) || revision.startsWith('refs/tags/')) return [revision];
  return [`refs/remotes/${remote}/${revision.replace(/^refs\/heads\//, '')}`, `refs/tags/${revision}`];
}

function fileFindings(
  { root, cluster, manifests }: Desired,
  blobs: Map<string, GitEntry>,
  ref: string,
): Finding[] {
  const { name } = cluster.facts;
  const cause = blobs.size === 0 ? ' If it is pushed, check repo.path in stowage.yaml.' : '';
  const report = (path: string, message: string): Finding =>
    finding(APPLY_RULES.unpushed, fileSubject(inDist(path), name), {
      message: `${inDist(path)} ${message} ${ref} as last fetched, which is what Argo CD syncs.`,
      hint: `Commit and push, or fetch and pull.${cause} ${OR_UNPUSHED}`,
    });
  const ours = manifests.flatMap(({ path, text }) => {
    const id = blobs.get(path.slice(name.length + 1))?.id;
    if (!id) return report(path, 'is not in');
    return isBlobOf(text, id) ? [] : report(path, 'differs from');
  });
  const removed = [...blobs.keys()]
    .map((path) => `${name}/${path}`)
    .filter((path) => path.endsWith('.yaml') && !existsSync(join(root, inDist(path))));
  return [...ours, ...removed.map((path) => report(path, 'is gone here, but still in'))];
}

/** Compares the cluster's files with those that Argo CD will read, as far as this clone knows them. */
export async function comparePushed(desired: Desired): Promise<Pushed> {
  const { root, repo, cluster } = desired;
  const subject = liveSubject(cluster);
  const unknown = (message: string, hint: string): Pushed => ({
    findings: [finding(APPLY_RULES.unpushed, subject, { message, hint: `${hint} ${OR_UNPUSHED}` })],
    holdsOurFiles: () => Promise.resolve(false),
  });
  const remotes = await askGit(root, ['remote', '-v']);
  if (remotes === undefined)
    return unknown('Git finds no repository here that it will read.', `Run this in a clone of ${repo.url}.`);
  const remote = chooseRemote(remotes, repo.url);
  const folder = posix.join('/', repo.path ?? '', inDist(cluster.facts.name)).slice(1);
  for (const ref of refsFor(repo.revision, remote)) {
    const commit = await objectId(root, `${ref}^{commit}`);
    if (commit === undefined) continue;
    const tree = await objectId(root, `${commit}:${folder}`);
    const blobs =
      tree === undefined ? new Map<string, GitEntry>() : await listEntries(root, ['--full-tree', tree]);
    return {
      findings: fileFindings(desired, blobs, ref.replace(/^refs\/\w+\//, '')),
      commit,
      holdsOurFiles: async (revision) =>
        revision === commit ||
        (/^[\da-f]{40,64}$/.test(revision) && (await objectId(root, `${revision}:${folder}`)) === tree),
    };
  }
  const command = repo.revision === 'HEAD' ? `git remote set-head ${remote} --auto` : `git fetch ${remote}`;
  const message = `This clone does not know ${repo.revision} of the remote ${remote}, which is what Argo CD syncs.`;
  return unknown(message, `Push it, or run \`${command}\`.`);
}
