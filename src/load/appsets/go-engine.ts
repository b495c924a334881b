import { setImmediate } from 'node:timers/promises';
import { cached, canonical, inHalves, isList, isMap, valueAt, type Path } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import { toYaml } from '../../../core/yaml-text';
import { sha256 } from '../helm/cache';
import type { Toolbox } from '../helm/toolbox';
import { scratchFolder } from '../tree/cleanup';
import { errorOutput } from '../tree/process';
import { isStringMap } from './context';
import { isTemplate, templateError, type Engine, type Params, type SetText } from './engine';
import { HELPERS, MISSING_KEY } from './go-functions';
import { Translator, type Translation } from './go-translation';

/** Translated templates, to be run in order on the same parameters. */
interface TemplateJob {
  readonly templates: readonly string[];
  readonly parameters: Params;
  /** The strings of the ApplicationSet from which the templates were translated. */
  readonly fields: readonly SetText[];
  /** Whether a missing parameter gives no result, instead of an error. */
  readonly mayLackKeys?: boolean;
}

type Results = (readonly string[])[];

type HelmAnswer =
  | { readonly texts: Results }
  /** Go's error message, and the template that failed if the message identifies it. */
  | { readonly error: string; readonly template?: string };

/** The chart's main template. Its results pass through `toJson`, or Helm would erase each `<no value>`. */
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
  const names = new Map<string, string>();
  const subcharts = new Map<string, string>();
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

function errorIn(stderr: string, files: ReadonlyMap<string, string>): HelmAnswer {
  const message = errorOutput(stderr).replace(/\n\nUse --debug.*/s, '');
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

async function runJobs(jobs: readonly TemplateJob[], tools: Toolbox): Promise<HelmAnswer> {
  const { files, input } = chartFor(jobs);
  // The key leaves out Helm's version, as asking for it would start a process.
  const key = JSON.stringify([...files]) + input;
  return tools.cache<HelmAnswer>('appsets').remember(key, async () => {
    const folder = scratchFolder(files);
    const values = `jobs: ${Buffer.from(input).toString('base64')}`;
    const { ok, stdout, stderr } = await tools.helm(['template', folder, '--values=-'], values);
    const texts = (stdout.toString().match(/(?<=^- )\S+/gm) ?? []).map(
      (line) => JSON.parse(Buffer.from(line, 'base64').toString()) as string[],
    );
    return ok && texts.length === jobs.length ? { texts } : errorIn(stderr, files);
  });
}

const OPTIONS = ['missingkey=default', 'missingkey=invalid', 'missingkey=zero', 'missingkey=error'];

/** Runs Go templates in Helm. All the templates of one stage of the expansion share one call. */
export class GoEngine implements Engine {
  private readonly option?: string;
  private readonly translations = new Map<string, Translation>();
  private readonly expected: Promise<unknown>[] = [];
  private batch?: { readonly jobs: TemplateJob[]; readonly results: Promise<Results> };

  public constructor(
    options: readonly string[],
    private readonly tools: Toolbox,
  ) {
    const unknown = options.find((option) => !OPTIONS.includes(option));
    if (unknown !== undefined)
      throw new InputError(
        `goTemplateOptions has ${unknown}, which Go does not know.`,
        `Use one of ${OPTIONS.join(', ')}.`,
      );
    this.option = options.at(-1);
  }

  public async fill(fields: readonly SetText[], parameters: Params): Promise<readonly string[]> {
    if (!fields.some(({ text }) => isTemplate(text))) return fields.map(({ text }) => text);
    const templates = fields.map((field) => this.translated(field, this.option).text);
    return this.ask({ fields, templates, parameters });
  }

  public async fillIfKnown(field: SetText, parameters: Params): Promise<string> {
    const { text, needs } = this.translated(field, 'missingkey=error');
    if (needs.some((keys) => valueAt(parameters, keys) === undefined)) return field.text;
    const [filled] = await this.ask({ fields: [field], templates: [text], parameters, mayLackKeys: true });
    return filled ?? field.text;
  }

  public expect(work: Promise<unknown>): void {
    this.expected.push(work.catch(() => undefined));
  }

  private translated(field: SetText, option = 'missingkey=default'): Translation {
    const key = `${option} ${field.text}`;
    try {
      return cached(this.translations, key, () =>
        new Translator(field.text, option, `${sha256(key)}/`).translate(),
      );
    } catch (error) {
      throw error instanceof InputError ? templateError(field, error.message, error.hint) : error;
    }
  }

  private async ask(job: TemplateJob): Promise<readonly string[]> {
    const { jobs, results } = (this.batch ??= { jobs: [], results: this.runBatch() });
    const index = jobs.push(job) - 1;
    return (await results)[index] ?? [];
  }

  private async runBatch(): Promise<Results> {
    do {
      await Promise.all(this.expected.splice(0));
      await setImmediate();
    } while (this.expected.length > 0);
    const jobs = this.batch?.jobs ?? [];
    this.batch = undefined;
    return this.run(jobs);
  }

  private async run(jobs: readonly TemplateJob[]): Promise<Results> {
    const answer = await runJobs(jobs, this.tools);
    if ('texts' in answer) return answer.texts;
    const lacksKey = answer.error.includes(MISSING_KEY) || answer.error.includes("can't evaluate field");
    // Helm stops at the first error and does not say which job caused it, so each half of the jobs is run separately.
    if (lacksKey && jobs.some((job) => job.mayLackKeys))
      return jobs.length === 1 ? [[]] : inHalves(jobs, (half) => this.run(half));
    const [blamed] = jobs.flatMap(({ fields, templates }) =>
      fields.filter((_, index) => templates[index] === answer.template),
    );
    const allParameters = jobs.map(({ parameters }) => parameters);
    const reason = hideSecrets(answer.error, allParameters, possibleSecrets(allParameters)).slice(0, 300);
    throw templateError(blamed, reason, 'Correct the template, or the parameters that it is given.');
  }
}
