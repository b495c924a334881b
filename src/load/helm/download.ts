import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutTrailingSlash } from '../../../core/text';
import { scratchFolder } from '../tree/cleanup';
import type { RunResult } from '../tree/process';
import { isRepositoryAlias, readArchive, type ChartFiles } from './chart-files';
import { assertOnline, FetchFailure, fetchFailure, orUnreachable } from './fetch-failure';
import { isLoopback } from './network-settings';
import { indexOf } from './repository-index';
import { runWithRetries } from './retry';
import type { Toolbox } from './toolbox';

export interface ChartRef extends ChartAddress {
  readonly version: string;
}

export function describeChart(ref: ChartRef): string {
  return `${chartNameOf(ref)} ${ref.version}`;
}

export function isInGit({ repo, path }: ChartAddress): boolean {
  return path !== undefined && !repo.startsWith('oci://');
}

export function isArtifact({ repo, chart }: ChartAddress): boolean {
  return chart === undefined && repo.startsWith('oci://');
}

type Outcome = Pick<RunResult, 'ok' | 'stderr'>;

const pull = (tools: Toolbox, flags: readonly string[], chart: string): Promise<Outcome> =>
  runWithRetries(() => tools.helm(['pull', ...flags, '--', chart]));

async function pullFromRepository(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<Outcome> {
  const index = await indexOf(tools, ref.repo);
  return index.ok ? pull(tools, [...flags, ...index.flags], `${index.name}/${ref.chart}`) : index;
}

async function pullFromRegistry(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<Outcome> {
  const repo = withoutTrailingSlash(ref.repo.replace(/^oci:\/\//, ''));
  const url = `oci://${repo}/${ref.chart}`;
  const outcome = await pull(tools, flags, url);
  // As with container tools, only a registry on this machine may do without TLS.
  const isPlainLocal =
    outcome.stderr.includes('HTTP response to HTTPS') && URL.canParse(url) && isLoopback(new URL(url));
  return isPlainLocal ? pull(tools, [...flags, '--plain-http'], url) : outcome;
}

export async function pullChart(tools: Toolbox, ref: ChartRef): Promise<ChartFiles> {
  assertOnline(tools, `The chart ${describeChart(ref)}`);
  if (isRepositoryAlias(ref.repo))
    throw new FetchFailure(
      `${describeChart(ref)} comes from ${ref.repo}, a name that only Argo CD's settings know.`,
      "Give the repository's URL, or supply the chart with --charts DIR.",
    );
  const folder = scratchFolder();
  const flags = [`--version=${ref.version}`, `--destination=${folder}`];
  const isRegistry = ref.repo.startsWith('oci://') || !ref.repo.includes('://');
  const pulling = (isRegistry ? pullFromRegistry : pullFromRepository)(tools, ref, flags);
  const { ok, stderr } = await orUnreachable(pulling, ref.repo);
  const [archive] = readdirSync(folder);
  if (!ok || archive === undefined)
    throw fetchFailure(describeChart(ref), ref.repo, stderr, '`helm repo add` or `helm registry login`');
  return readArchive(join(folder, archive), describeChart(ref));
}
