import { distance } from 'fastest-levenshtein';
import { nearest } from '../../../core/suggest';

const wordsOf = (name: string): string[] => name.toLowerCase().split(/[-_.]/);
const digitsOf = (name: string): string => name.match(/\d+/g)?.join(' ') ?? '';

function isSwap(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return at !== -1 && b === a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2);
}

/** Short words that differ in a letter, such as `ro` and `rw` or `nfs` and `zfs`, are different on purpose. */
function isSlip(typed: string, meant: string): boolean {
  const length = Math.max(typed.length, meant.length);
  if (isSwap(typed, meant)) return true;
  return distance(typed, meant) === 1 && length > (typed.length === meant.length ? 3 : 2);
}

/** Whether two names differ only in their separators, or by one slip in one word. Numbers tell names apart. */
export function isTypo(name: string, meant: string): boolean {
  const [typed, wanted] = [wordsOf(name), wordsOf(meant)];
  if (name === meant || digitsOf(name) !== digitsOf(meant)) return false;
  if (typed.join('') === wanted.join('')) return true;
  const differing = [...typed.keys()].filter((index) => typed[index] !== wanted[index]);
  const [at = 0] = differing;
  return (
    typed.length === wanted.length && differing.length === 1 && isSlip(typed[at] ?? '', wanted[at] ?? '')
  );
}

/** The ending that Kustomize gives to the name of a generated Secret. */
const HASH = /-[245-9bcdfghkmt]{10}$/;
/** These words say what an object is, and not which one. */
const GENERIC_WORD = /^(pvc?|claim|volume|secrets?|creds?|credentials?)$/;

/** Whether two names differ only in such a word, as `data` and `data-pvc` do, or by Kustomize's hash. */
export function isVariant(name: string, meant: string): boolean {
  const stemOf = (text: string): string =>
    wordsOf(text.replace(HASH, ''))
      .filter((word) => !GENERIC_WORD.test(word))
      .join('-');
  return name !== meant && stemOf(name) !== '' && stemOf(name) === stemOf(meant);
}

/** A name that is close enough to suggest, although it may well be another on purpose. */
export const resembling = (name: string, names: readonly string[]): string | undefined =>
  nearest(name, names, name.length > 5 ? 2 : 1);
