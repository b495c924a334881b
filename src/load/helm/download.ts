import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { mapsAt, textAt } from '../../../core/data';
import { chartNameOf, type ChartAddress } from '../../../core/model/release';
import { withoutTrailingSlash } from '../../../core/text';
import { scratchFolder } from '../tree/cleanup';
import type { RunResult } from '../tree/process';
import { readArchive, type ChartFiles } from './chart-files';
import { assertOnline, FetchFailure, fetchFailure } from './fetch-failure';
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

/** `helm pull --repo` ignores stored credentials, so a repository that the user has added is pulled by its name. */
async function pullFromRepository(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<RunResult> {
  const { repo, chart = '' } = ref;
  const listed = await tools.helm(['repo', 'list', '--output=json']);
  const added = mapsAt(listed.ok ? JSON.parse(listed.stdout.toString()) : [], []).find(
    (entry) => withoutTrailingSlash(textAt(entry, 'url') ?? '') === withoutTrailingSlash(repo),
  );
  const name = textAt(added, 'name');
  const cache = `--repository-cache=${scratchFolder()}`;
  if (name === undefined) return tools.helm(['pull', ...flags, cache, `--repo=${repo}`, '--', chart]);
  const updated = await tools.helm(['repo', 'update', cache, '--', name]);
  const report = updated.stdout.toString();
  if (report.includes('Unable to get an update'))
    return { ...updated, ok: false, stderr: report.replace(/^Hang tight.*|^Update Complete.*/gm, '').trim() };
  return tools.helm(['pull', ...flags, cache, '--', `${name}/${chart}`]);
}

async function pullFromRegistry(tools: Toolbox, ref: ChartRef, flags: string[]): Promise<RunResult> {
  const repo = withoutTrailingSlash(ref.repo.replace(/^oci:\/\//, ''));
  const url = ref.chart === undefined ? `oci://${repo}` : `oci://${repo}/${ref.chart}`;
  const outcome = await tools.helm(['pull', ...flags, '--', url]);
  // As with container tools, only a registry on this machine may do without TLS.
  const isPlainLocal =
    /^oci:\/\/(localhost|127\.0\.0\.1)[:/]/.test(url) && outcome.stderr.includes('HTTP response to HTTPS');
  return isPlainLocal ? tools.helm(['pull', ...flags, '--plain-http', '--', url]) : outcome;
}

export async function pullChart(tools: Toolbox, ref: ChartRef): Promise<ChartFiles> {
  assertOnline(tools, describeChart(ref));
  if (/^(@|alias:)/.test(ref.repo))
    throw new FetchFailure(
      `${describeChart(ref)} comes from ${ref.repo}, a name that only Argo CD's settings know.`,
      "Give the repository's URL, or supply the chart with --charts DIR.",
    );
  const folder = scratchFolder();
  const flags = [`--version=${ref.version}`, `--destination=${folder}`];
  const isRegistry = ref.repo.startsWith('oci://') || !ref.repo.includes('://');
  const { ok, stderr } = await (isRegistry ? pullFromRegistry : pullFromRepository)(tools, ref, flags);
  const [archive] = readdirSync(folder);
  if (!ok || archive === undefined)
    throw fetchFailure(describeChart(ref), ref.repo, stderr, '`helm repo add` or `helm registry login`');
  return readArchive(join(folder, archive), describeChart(ref));
}
