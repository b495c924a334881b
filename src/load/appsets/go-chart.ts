import { join } from 'node:path';
import { cached, canonical, isList, isMap, type Path } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { toYaml } from '../../../core/yaml-text';
import { Cache } from '../helm/cache';
import type { Toolbox } from '../helm/toolbox';
import { writeTree } from '../tree/files';
import { scratchFolder } from '../tree/scratch';
import { HELPERS } from './go-functions';
import { isStringMap, type Params } from './parameters';

/** Translated templates, to be run in order on the same parameters. */
export interface TemplateJob {
  readonly templates: readonly string[];
  readonly parameters: Params;
}

export type Answer =
  | { readonly texts: readonly (readonly string[])[] }
  /** Go's words, and the template that it blames if it says so. */
  | { readonly error: string; readonly template?: string };

/** The results pass through `toJson`, where Helm does not find the `<no value>` that it would erase. */
const MAIN = `
{{- range $job := .Values.jobs | b64dec | mustFromJson }}
  {{- range .stringMaps }}
    {{- $at := $job.parameters }}
    {{- range initial .path }}{{ $at = index $at (kindIs "string" . | ternary . (int .)) }}{{ end }}
    {{- $_ := set $at (last .path) (index $.Subcharts .chart).Chart.Annotations }}
  {{- end }}
  {{- $texts := list }}
  {{- range .files }}{{ $texts = append $texts (include (print "set/" .) $job.parameters) }}{{ end }}
- {{ toJson $texts | b64enc }}
{{- end }}`;

const chartFile = (name: string, more = {}): string =>
  toYaml({ apiVersion: 'v2', name, version: '1.0.0', ...more });

function stringMapsIn(value: unknown, path: Path = []): { path: Path; map: unknown }[] {
  if (isStringMap(value)) return [{ path, map: value }];
  if (isList(value)) return value.flatMap((item, index) => stringMapsIn(item, [...path, index]));
  return isMap(value) ? Object.keys(value).flatMap((key) => stringMapsIn(value[key], [...path, key])) : [];
}

/** A chart that runs the jobs, and its values. A template sees its parameters and nothing of the chart. */
function chartFor(jobs: readonly TemplateJob[]): { files: Map<string, string>; input: string } {
  const files = new Map([
    ['Chart.yaml', chartFile('set')],
    ['templates/_helpers', HELPERS],
    ['templates/results.yaml', `results:\n${MAIN}`],
  ]);
  const [names, subcharts] = [new Map<string, string>(), new Map<string, string>()];
  const fileOf = (template: string): string =>
    cached(names, template, () => {
      files.set(`templates/_text${names.size}`, template);
      return `templates/_text${names.size}`;
    });
  // A chart's annotations are the only `map[string]string` with free keys that Helm gives a template.
  const subchartOf = (annotations: unknown): string =>
    cached(subcharts, canonical(annotations), () => {
      const name = `map${subcharts.size}`;
      files.set(`charts/${name}/Chart.yaml`, chartFile(name, { annotations }));
      return name;
    });
  const input = jobs.map(({ templates, parameters }) => ({
    parameters,
    files: templates.map(fileOf),
    stringMaps: stringMapsIn(parameters).map(({ path, map }) => ({ path, chart: subchartOf(map) })),
  }));
  return { files, input: JSON.stringify(input) };
}

function errorIn(stderr: string, files: ReadonlyMap<string, string>): Answer {
  const message = stderr.slice(Math.max(0, stderr.search(/^Error: /m))).replace(/\n\nUse --debug.*/s, '');
  if (!message.includes('set/templates/')) {
    throw new Failure(
      `Helm could not run the templates of an ApplicationSet on this machine: ${message.slice(0, 500)}`,
      'Check the free space and the installation of Helm, and run again.',
    );
  }
  const cause = message.split(/>:\s|\(set\/templates\/[\w.:]+\): /).at(-1) ?? '';
  const template = files.get(/templates\/_text\d+/.exec(message)?.[0] ?? '');
  return { error: cause.replace(/\s+/g, ' ').trim(), template };
}

/** One call of Helm, or none if the cache has the answer. */
export async function runJobs(jobs: readonly TemplateJob[], tools: Toolbox): Promise<Answer> {
  const { files, input } = chartFor(jobs);
  const cache = new Cache<Answer>(join(tools.cacheDir, 'appsets'));
  // Helm's version is left out: to ask for it would start a process.
  const key = JSON.stringify([...files]) + input;
  const stored = cache.get(key);
  if (stored) return stored;
  const folder = scratchFolder();
  writeTree(folder, files);
  const values = `jobs: ${Buffer.from(input).toString('base64')}`;
  const { ok, stdout, stderr } = await tools.helm(['template', folder, '--values=-'], values);
  const texts = (stdout.toString().match(/(?<=^- )\S+/gm) ?? []).map(
    (line) => JSON.parse(Buffer.from(line, 'base64').toString()) as string[],
  );
  const answer = ok && texts.length === jobs.length ? { texts } : errorIn(stderr, files);
  cache.set(key, answer);
  return answer;
}
