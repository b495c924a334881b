import type { TSchema } from '@sinclair/typebox';
import { InvalidArgumentError, Option } from 'commander';
import { DISTRIBUTIONS } from '../../charts/props/distributions';
import { DURATION, parseDuration } from '../../core/duration';

export const repeated = (value: string, values: string[] = []): string[] => [...values, value];

export function option<T>(
  flags: string,
  description: string,
  parse?: (value: string, previous: T) => T,
): Option {
  return parse ? new Option(flags, description).argParser(parse) : new Option(flags, description);
}

export function distributionOption(description = "the cluster's distribution"): Option {
  return option('--distribution <name>', description).choices(Object.keys(DISTRIBUTIONS));
}

/** Checks the value of a flag against the pattern of the prop that it stands for. */
export function matching({ pattern, expects }: TSchema): (text: string) => string {
  return (text) => {
    if (!new RegExp(String(pattern)).test(text)) throw new InvalidArgumentError(`Write ${String(expects)}.`);
    return text;
  };
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError(`Use ${DURATION.expects}, above zero.`);
  return ms;
}

export const CLUSTER = option('--cluster <name>', 'only this cluster; may be repeated', repeated);

export const REPO_URL = option(
  '--repo-url <url>',
  'the URL by which Applications name this checkout; may be repeated (default: its Git remotes)',
).argParser(repeated);

export const CACHE_DIR = option(
  '--cache-dir <dir>',
  'where charts and renders are cached (default: stowage in $XDG_CACHE_HOME or ~/.cache)',
);

export const HELM_OPTIONS = [
  option('--charts <dir>', 'take charts from NAME-VERSION.tgz or NAME-VERSION/ here, not from the network'),
  option('--offline', 'use no network at all, only the cache (--charts implies it)'),
  CACHE_DIR,
  option('--timeout <duration>', 'the limit for one call of Helm, Kustomize or Git', duration).default(
    60_000,
    '1m',
  ),
];
