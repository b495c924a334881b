import { cached } from './data';

const compiled = new Map<string, RegExp | undefined>();
const TOKEN = /\\.|\*\*?|\?|\[[^\]]{1,256}\]|\{[^{}]*\}|./gs;

function toSource(glob: string, one: string): string {
  return glob.replace(TOKEN, (token) => {
    if (token === '**') return '.*';
    if (token === '*') return `${one}*`;
    if (token === '?') return one;
    if (/^\[.+\]$/.test(token)) return token.replaceAll('\\', '\\\\').replace(/^\[!/, '[^');
    if (/^\{.*\}$/.test(token))
      return `(?:${token
        .slice(1, -1)
        .split(',')
        .map((part) => toSource(part, one))
        .join('|')})`;
    return token.slice(-1).replace(/[^\w\s/]/, '\\$&');
  });
}

export const isGlob = (text: string): boolean => /[\\*?[{]/.test(text);

/**
 * Globs as Argo CD reads them, which is not as file globbers do: a name is no path, and `*` stops at a slash
 * only where Argo CD says so. A pattern that does not compile matches nothing, there as here.
 */
export function matchesGlob(glob: string, text: string, { stopAtSlash = false } = {}): boolean {
  const pattern = cached(compiled, `${String(stopAtSlash)} ${glob}`, () => {
    try {
      return new RegExp(`^${toSource(glob.replace(/\*{3,}/g, '**'), stopAtSlash ? '[^/]' : '.')}$`, 's');
    } catch {
      return undefined;
    }
  });
  return pattern?.test(text) ?? false;
}
