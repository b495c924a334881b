import coerce from 'semver/functions/coerce';
import { cached } from './data';

const parsed = new Map<string, ReturnType<typeof coerce>>();
const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][0-9A-Za-z.+_-]+)?$/;
/** Matches a Git tag such as `my-chart-1.2.3`. It leaves out `release-1.2.3`, which is usually a branch and so can move. */
const NAMED_TAG = /^(?!releases?[-/])[\w./-]+[-/]v?\d+\.\d+\.\d+$/;

export function isCommit(revision: string): boolean {
  return /^[0-9a-f]{40}$/i.test(revision);
}

/** Whether a revision always refers to the same content: a commit, a digest, an exact version or a version tag in Git. */
export function isPinned(revision: string, inGit: boolean): boolean {
  const isDigest = isCommit(revision) || /^sha256:[0-9a-f]{64}$/.test(revision);
  return isDigest || EXACT_VERSION.test(revision) || (inGit && NAMED_TAG.test(revision));
}

/** Compares the numbers of two versions such as `3.5` and `v3.1.1`. Returns NaN if `a` or `b` contains no number. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((text) => cached(parsed, text, () => coerce(text)));
  return left && right ? left.compare(right) : NaN;
}

/** False for an unknown version. */
export function atLeast(version: string | undefined, minimum: string): boolean {
  return version !== undefined && compareVersions(version, minimum) >= 0;
}

/** False for an unknown version. */
export function isBefore(version: string | undefined, limit: string): boolean {
  return version !== undefined && compareVersions(version, limit) < 0;
}

/** The major version, or NaN if the string contains no number. */
export function majorOf(version: string): number {
  return coerce(version)?.major ?? NaN;
}
