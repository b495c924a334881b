import { setImmediate } from 'node:timers/promises';
import { cached, getOwn, valueAt } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { hideSecrets } from '../../../core/hiding';
import { sha256 } from '../helm/cache';
import type { Toolbox } from '../helm/toolbox';
import { isTemplate, templateError, type Engine, type SetText } from './engine';
import { runJobs, type TemplateJob } from './go-chart';
import { MISSING_KEY } from './go-functions';
import { translate, type MissingKey, type Translation } from './go-translation';
import type { Params } from './parameters';

interface Request extends TemplateJob {
  readonly fields: readonly SetText[];
  readonly mayLackKeys: boolean;
}

type Results = Map<Request, readonly string[]>;

const OPTIONS: Readonly<Record<string, MissingKey>> = {
  'missingkey=default': 'default',
  'missingkey=invalid': 'default',
  'missingkey=zero': 'zero',
  'missingkey=error': 'error',
};

function missingKeyOf(option: string): MissingKey {
  const meaning = getOwn(OPTIONS, option);
  if (meaning) return meaning;
  throw new InputError(
    `goTemplateOptions has ${option}, which Go does not know.`,
    `Use one of ${Object.keys(OPTIONS).join(', ')}.`,
  );
}

/** Runs Go templates in Helm. All that are asked for at one stage of the expansion share one call. */
export class GoEngine implements Engine {
  private readonly missingKey: MissingKey;
  private readonly translations = new Map<string, Translation>();
  private readonly expected: Promise<unknown>[] = [];
  private batch?: { readonly requests: Request[]; readonly results: Promise<Results> };

  public constructor(
    options: readonly string[],
    private readonly tools: Toolbox,
  ) {
    this.missingKey = options.map(missingKeyOf).at(-1) ?? 'default';
  }

  public async fill(fields: readonly SetText[], parameters: Params): Promise<readonly string[]> {
    if (!fields.some(({ text }) => isTemplate(text))) return fields.map(({ text }) => text);
    const templates = fields.map((field) => this.translated(field, this.missingKey).text);
    return this.ask({ fields, templates, parameters, mayLackKeys: false });
  }

  public async fillIfKnown(field: SetText, parameters: Params): Promise<string> {
    const { text, needs } = this.translated(field, 'error');
    if (needs.some((keys) => valueAt(parameters, keys) === undefined)) return field.text;
    const [filled] = await this.ask({ fields: [field], templates: [text], parameters, mayLackKeys: true });
    return filled ?? field.text;
  }

  public expect(work: Promise<unknown>): void {
    this.expected.push(work.catch(() => undefined));
  }

  private translated(field: SetText, missingKey: MissingKey): Translation {
    const key = `${missingKey} ${field.text}`;
    try {
      return cached(this.translations, key, () => translate(field.text, missingKey, `${sha256(key)}/`));
    } catch (error) {
      throw error instanceof InputError ? templateError(field, error.message, error.hint) : error;
    }
  }

  private async ask(request: Request): Promise<readonly string[]> {
    const { requests, results } = (this.batch ??= { requests: [], results: this.runBatch() });
    requests.push(request);
    return (await results).get(request) ?? [];
  }

  private async runBatch(): Promise<Results> {
    do {
      await Promise.all(this.expected.splice(0));
      await setImmediate();
    } while (this.expected.length > 0);
    const requests = this.batch?.requests ?? [];
    this.batch = undefined;
    return this.run(requests);
  }

  private async run(requests: readonly Request[]): Promise<Results> {
    const answer = await runJobs(requests, this.tools);
    if ('texts' in answer)
      return new Map(requests.map((request, index) => [request, answer.texts[index] ?? []]));
    const lacksKey = answer.error.includes(MISSING_KEY) || answer.error.includes("can't evaluate field");
    if (lacksKey && requests.some((request) => request.mayLackKeys)) {
      if (requests.length === 1) return new Map();
      // Helm stops at the first error, and does not say whose it is.
      const half = Math.ceil(requests.length / 2);
      const halves = [requests.slice(0, half), requests.slice(half)];
      return new Map((await Promise.all(halves.map((part) => this.run(part)))).flatMap((part) => [...part]));
    }
    const blamed = requests
      .flatMap(({ fields, templates }) => fields.filter((_, index) => templates[index] === answer.template))
      .at(0);
    const given = requests.map(({ parameters }) => parameters);
    const reason = hideSecrets(answer.error, given).slice(0, 300);
    throw templateError(blamed, reason, 'Correct the template, or the parameters that it is given.');
  }
}
