import { Failure, InputError } from '../../../core/errors';
import { atLeast } from '../../../core/versions';
import type { Toolbox } from '../helm/toolbox';

/** The way to call Kustomize on this machine. */
export interface Program {
  readonly name: string;
  readonly verb: string;
  readonly version: string;
}

const INSTALL = 'Install Kustomize 5.8 or later, as Argo CD has, and put it on PATH.';
const MACHINE_TROUBLE =
  /no space left|permission denied|cannot allocate|out of memory|too many open files|requires helm V3/i;

export async function findProgram(tools: Toolbox): Promise<Program> {
  const ask = (name: string, ...args: string[]): Promise<string> =>
    tools.run(name, args).then(
      ({ stdout }) => stdout.toString(),
      () => '',
    );
  const own = /v\d+\.\d+\.\d+/.exec(await ask('kustomize', 'version'))?.[0];
  if (own !== undefined && atLeast(own, '5')) return { name: 'kustomize', verb: 'build', version: own };
  const built = /Kustomize Version: (\S+)/.exec(await ask('kubectl', 'version', '--client'))?.[1];
  if (built !== undefined && atLeast(built, '5'))
    return { name: 'kubectl', verb: 'kustomize', version: built };
  throw new Failure('A source needs Kustomize 5, and neither kustomize nor kubectl on PATH has it.', INSTALL);
}

/** Kustomize wraps the cause in a line for each base, and quotes whole objects, patches and literals with it. */
function causeIn(stderr: string, top: string): string {
  return stderr
    .slice(Math.max(0, stderr.search(/^error: /im)))
    .replace(/(Use --debug flag|: unable to run: ).*/s, '')
    .replace(
      /accumulation err='accumulating resources from '[^']*': (read [^:]*: is a directory|'[^']*' must resolve to a file)': /g,
      '',
    )
    .replace(
      /\b(error|accumulating (resources|components)|accumulateDirectory|recursed accumulation of path '[^']*'): "?/gi,
      '',
    )
    .replace(/ with config: `.*`/s, '')
    .replace(
      /(literal sources|env source files|JSON patch from|in object|map\[|\{"|invalid utf8 bytes|not a valid key name).*/s,
      (_, lead: string) => (/^\w+ /.test(lead) ? `${lead} …` : '…'),
    )
    .replace(/(cannot unmarshal !!\w+) `[^`]*`/g, '$1')
    .replaceAll(`${top}/`, '')
    .replace(/(\.\.?\/){0,50}(repository-[\d-]+|charts\/\d+)\//g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** What Kustomize prints for a folder of the scratch copy at `top`. `hide` takes the secrets out of an error. */
export async function runBuild(
  tools: Toolbox,
  { name, verb }: Program,
  top: string,
  folder: string,
  hide: (text: string) => string,
): Promise<string> {
  const args = [verb, `${top}/${folder}`, '--enable-helm', '--load-restrictor=LoadRestrictionsNone'];
  const { ok, stdout, stderr } = await tools.run(name, args);
  if (ok) return stdout.toString();
  const cause = hide(causeIn(stderr, top)).slice(0, 1000);
  if (MACHINE_TROUBLE.test(cause) && !cause.includes('execution error'))
    throw new Failure(
      `Kustomize could not build on this machine: ${cause}`,
      cause.includes('helm V3') ? INSTALL : 'Check the free space, the memory and the permissions.',
    );
  throw new InputError(
    `Kustomize fails: ${cause}`,
    'Run kustomize build on the folder to see all that it says.',
  );
}
