import { findPath } from '../data';
import type { Resource } from './resource';

/** What a plugin may replace: `<path:…#key>` or `<key>`, a variable, a `vals` reference, a template, or SOPS's text. */
export const PLACEHOLDER = /<[\w-][^<>\n]{0,500}>|\$\{\w|\$[A-Z_]{2}|\bref\+\w+:\/\/|\{\{|\bENC\[/;

export function hasPlaceholder(value: unknown): boolean {
  return findPath(value, (scalar) => typeof scalar === 'string' && PLACEHOLDER.test(scalar)) !== undefined;
}

/** Whether a value of an object has a placeholder, and a plugin generates the object. The real value is then unknown. */
export function isFilledInByPlugin(
  { owner, generatedBy }: Pick<Resource, 'owner' | 'generatedBy'>,
  value: unknown,
): boolean {
  const sources = (owner ?? generatedBy?.owner)?.sources ?? [];
  return sources.some(({ written }) => written.plugin) && hasPlaceholder(value);
}
