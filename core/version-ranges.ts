import type SemVer from 'semver/classes/semver';
import parse from 'semver/functions/parse';
import satisfies from 'semver/functions/satisfies';

/*
 * Versions and ranges as Argo CD and Helm read them. Their library differs from npm's: `1.2` is a version and no range,
 * terms may be joined by commas, and there are the operators `!=`, `=>` and `=<`.
 */

const MAX_LENGTH = 256;
const SUFFIXES = String.raw`(-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?${SUFFIXES}$`);
const TERM = new RegExp(String.raw`^(!=|>=|=>|<=|=<|~>|[=<>~^])?(v?[\dxX*]+(?:\.[\dxX*]+){0,2}${SUFFIXES})$`);
const NPM_OPERATORS: Readonly<Record<string, string>> = { '=>': '>=', '=<': '<=', '!=': '' };

interface Term {
  readonly operator: string;
  readonly version: string;
  readonly isPrerelease: boolean;
}

export const isVersion = (text: string): boolean => text.length <= MAX_LENGTH && VERSION.test(text);

function toVersion(text: string): SemVer | undefined {
  const [match, major, minor = 0, patch = 0, prerelease = ''] = VERSION.exec(text) ?? [];
  return (match && parse(`${[major, minor, patch].map(Number).join('.')}${prerelease}`)) || undefined;
}

/** The alternatives of a range, each with the terms that must all hold. Undefined if the text is no range. */
function alternativesOf(range: string): Term[][] | undefined {
  if (range.length > MAX_LENGTH) return undefined;
  const alternatives = range.split('||').map((alternative) =>
    alternative
      .replace(/[\s,]+/g, ' ')
      .trim()
      .replace(/(^| )([^ ]+) - /g, '$1>=$2 <=')
      .replace(/([=<>~^]) /g, '$1')
      .split(' ')
      .map((text) => TERM.exec(text)),
  );
  if (alternatives.flat().includes(null)) return undefined;
  return alternatives.map((matches) =>
    matches.map((match) => ({
      operator: match?.[1] ?? '',
      version: match?.[2] ?? '',
      isPrerelease: match?.[3] !== undefined,
    })),
  );
}

export const isVersionRange = (text: string): boolean =>
  !isVersion(text) && alternativesOf(text) !== undefined;

function fits(candidate: SemVer, terms: readonly Term[]): boolean {
  // One term with a pre-release lets all pre-releases in.
  const options = { loose: true, includePrerelease: terms.some(({ isPrerelease }) => isPrerelease) };
  if (candidate.prerelease.length > 0 && !options.includePrerelease) return false;
  return terms.every(({ operator, version, isPrerelease }) => {
    const full = (isPrerelease && toVersion(version)?.version) || version;
    return (
      satisfies(candidate, (NPM_OPERATORS[operator] ?? operator) + full, options) !== (operator === '!=')
    );
  });
}

/** The highest of the versions that fits the range, as it is spelt in the list. */
export function newestInRange(range: string, versions: readonly string[]): string | undefined {
  const alternatives = alternativesOf(range) ?? [];
  const fitting = versions.flatMap((text) => {
    const version = toVersion(text);
    return version && alternatives.some((terms) => fits(version, terms)) ? { text, version } : [];
  });
  return fitting.sort((a, b) => b.version.compare(a.version))[0]?.text;
}
