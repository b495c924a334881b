import { cached } from './data';
import { unlessThrows } from './errors';

const compiled = new Map<string, RegExp | undefined>();
const TOKEN = /\\.|\*\*?|\?|\[[^\]]{1,256}\]|\{[^{}]*\}|./gs;

function toSource(glob: string, anyCharacter: string): string {
  return glob.replace(TOKEN, (token) => {
    if (token === '**') return '.*';
    if (token === '*') return `${anyCharacter}*`;
    if (token === '?') return anyCharacter;
    if (/^\[.+\]$/.test(token)) return token.replaceAll('\\', '\\\\').replace(/^\[!/, '[^');
    if (!/^\{.*\}$/.test(token)) return token.slice(-1).replace(/[^\w\s/]/, '\\$&');
    const alternatives = token.slice(1, -1).split(',');
    return `(?:${alternatives.map((part) => toSource(part, anyCharacter)).join('|')})`;
  });
}

export const isGlob = (text: string): boolean => /[\\*?[{]/.test(text);

/**
 * Matches as Argo CD does. Unlike in a shell, `*` also matches a slash, unless `stopAtSlash` is set. As in Argo CD, an
 * invalid pattern matches nothing.
 */
export function matchesGlob(glob: string, text: string, { stopAtSlash = false } = {}): boolean {
  if (!isGlob(glob)) return glob === text;
  const compile = (): RegExp =>
    new RegExp(`^${toSource(glob.replace(/\*{3,}/g, '**'), stopAtSlash ? '[^/]' : '.')}$`, 's');
  const pattern = cached(compiled, `${String(stopAtSlash)} ${glob}`, () => unlessThrows(compile));
  return pattern?.test(text) ?? false;
}
