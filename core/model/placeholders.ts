import { findPath } from '../data';
import type { Resource } from './resource';

/** What a plugin may replace: `<path:…#key>` or `<key>`, a variable, a `vals` reference, a template, or SOPS's text. */
export const PLACEHOLDER = /<[\w-][^<>\n]{0,500}>|\$\{\w|\$[A-Z_]{2}|\bref\+\w+:\/\/|\{\{|\bENC\[/;

export function hasPlaceholder(value: unknown): boolean {
  return findPath(value, (scalar) => typeof scalar === 'string' && PLACEHOLDER.test(scalar)) !== undefined;
}

/** What a chart is rendered with in place of a string that SOPS has encrypted. */
export const SOPS_PLACEHOLDER = 'placeholder';

type Origin = Pick<Resource, 'owner' | 'generatedBy'>;

export function hasPlugin({ owner, generatedBy }: Origin): boolean {
  return ((owner ?? generatedBy?.owner)?.sources ?? []).some(({ written }) => written.plugin);
}

/** Whether a value of an object has a placeholder, and a plugin generates the object. The real value is then unknown. */
export function isFilledInByPlugin(origin: Origin, value: unknown): boolean {
  return hasPlugin(origin) && hasPlaceholder(value);
}
