import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unlessThrows } from '../../core/errors';
import { fileSubject, type Finding } from '../../core/finding';
import { Checkout } from '../load/manifests/checkout';
import type { ApplicationGraph } from '../load/sources/discovery';
import { nodesOf } from '../load/sources/rendering';
import { mentions } from '../load/sources/resolved-source';
import { CommitTree } from '../load/tree/commit-tree';
import { DISK } from '../load/tree/file-system';
import type { Snapshot } from '../load/tree/snapshot';
import { toFinding } from '../rules/judge';
import { renderFailed } from '../rules/releases/render-failed';
import type { Review } from './review';

/* Argo CD refuses a whole repository that has a link to the outside, even where no Application reads the link. */

/** The setting, the variable and the flag that make the repo-server accept such links. */
const ALLOWED = /allow\.oob\.symlinks["']?: *["']?true|ALLOW_OUT_OF_BOUNDS_SYMLINKS|--allow-oob-symlinks/;

function leadsOutside(snapshot: Snapshot, path: string): boolean {
  if (snapshot.entryAt(path) !== 'link') return false;
  const target = snapshot.linkTarget(path);
  return posix.isAbsolute(target) || `${posix.join(posix.dirname(path), target)}/`.startsWith('../');
}

function linkFindings({ snapshot, shown }: Checkout, paths: readonly string[]): Finding[] {
  const links = paths.filter((path) => leadsOutside(snapshot, path));
  const allowsLinks = (path: string): boolean => /\.ya?ml$/.test(path) && mentions(snapshot, path, ALLOWED);
  if (links.length === 0 || snapshot.paths.some(allowsLinks)) return [];
  return links.map((path) =>
    toFinding(renderFailed, {
      subject: fileSubject(shown(path)),
      states: ['outside-link'],
      message: `${shown(path)} is a symbolic link that is absolute or leads out of the repository. Argo CD then renders no Application that reads this repository.`,
      hint: 'Take the link out of Git, or make it a relative link to something in the repository.',
    }),
  );
}

export function readsCheckout(graph: ApplicationGraph): boolean {
  const { isComplete, repositories } = graph.loader.rootSet;
  const followsBranch = nodesOf([graph]).some(({ gitSources }) =>
    gitSources.some(({ isBranch }) => isBranch),
  );
  return repositories.checkout.isGit && (isComplete || followsBranch);
}

export function outsideLinks(graphs: readonly ApplicationGraph[]): Finding[] {
  const checkout = graphs.find(readsCheckout)?.loader.rootSet.repositories.checkout;
  return checkout ? linkFindings(checkout, checkout.snapshot.paths) : [];
}

/** If the base has such a link too, Argo CD either allows them or fails already, so a new one is only a warning. */
export async function newOutsideLinks({ top, commit, scope, changedFiles }: Review): Promise<Finding[]> {
  const paths = changedFiles.files.map(({ path }) => path);
  if (!paths.some((path) => unlessThrows(() => DISK.lstat(join(top, path)))?.isSymbolicLink())) return [];
  const findings = linkFindings(new Checkout(top, realpathSync(scope.cwd)), paths);
  if (findings.length === 0) return [];
  const base = (await CommitTree.open(top, commit)).snapshot();
  const hadLink = base.paths.some((path) => leadsOutside(base, path));
  return hadLink ? findings.map((finding) => ({ ...finding, severity: 'warning' })) : findings;
}
