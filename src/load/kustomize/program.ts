import { Failure, InputError } from '../../../core/errors';
import { atLeast } from '../../../core/versions';
import type { Toolbox } from '../helm/toolbox';
import { errorOutput, isMachineTrouble } from '../tree/process';

/** The way to call Kustomize on this machine. */
export interface KustomizeCli {
  readonly name: string;
  readonly verb: string;
  readonly version: string;
}

const INSTALL = 'Install Kustomize 5.8 or later, as Argo CD has, and put it on PATH.';
const WRONG_HELM = /requires helm V3/i;

export async function findProgram(tools: Toolbox): Promise<KustomizeCli> {
  const ask = (name: string, ...args: string[]): Promise<string> =>
    tools.run(name, args).then(
      ({ stdout }) => stdout.toString(),
      () => '',
    );
  const standalone = /v\d+\.\d+\.\d+/.exec(await ask('kustomize', 'version'))?.[0];
  if (standalone !== undefined && atLeast(standalone, '5'))
    return { name: 'kustomize', verb: 'build', version: standalone };
  const bundled = /Kustomize Version: (\S+)/.exec(await ask('kubectl', 'version', '--client'))?.[1];
  if (bundled !== undefined && atLeast(bundled, '5'))
    return { name: 'kubectl', verb: 'kustomize', version: bundled };
  throw new Failure('A source needs Kustomize 5, and neither kustomize nor kubectl on PATH has it.', INSTALL);
}

/** Where Kustomize begins to quote an object, a patch or a value. */
const QUOTE =
  /(literal sources|env source files|JSON patch from|in object|for value|node contents|(?=map\[|\{")).*/s;
/** The words around the cause that only say what Kustomize was doing, or what else it tried. */
const NOISE = [
  /(Use --debug flag|: unable to run: |': must build at directory).*/gs,
  /accumulation err='accumulating resources from '[^']*': (read [^:]*: is a directory|'[^']*' must resolve to a file)': /g,
  /\b(error|accumulating (resources|components)|accumulateDirectory|recursed accumulation of path '[^']*'): "?/gi,
  /accumulation err='| with config: `.*`| &\{0x[^}]*\}|(?<=cannot unmarshal !!\w{3,5}) `[^`]*`/gs,
];

/** Kustomize's error as one line. It names the innermost base that failed, and uses the paths of the repository. */
function causeIn(stderr: string, top: string): string {
  const error = errorOutput(stderr, /^error: /im);
  const base = [...error.matchAll(/recursed accumulation of path '([^']*)'/g)].at(-1)?.[1];
  const cause = NOISE.reduce((text, noise) => text.replace(noise, ''), error).replace(QUOTE, '$1 …');
  return `${base === undefined ? '' : `in ${base}, `}${cause}`
    .replaceAll(`${top}/`, '')
    .replace(/(\.\.?\/){0,50}(repository-[\d-]+|charts\/\d+)\/|(?<![\w./])\.\//g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** What Kustomize prints for a folder of the scratch copy at `top`. `hide` takes the secrets out of an error. */
export async function runBuild(
  tools: Toolbox,
  { name, verb }: KustomizeCli,
  top: string,
  folder: string,
  hide: (text: string) => string,
): Promise<string> {
  const args = [verb, `${top}/${folder}`, '--enable-helm', '--load-restrictor=LoadRestrictionsNone'];
  const { ok, stdout, stderr } = await tools.run(name, args);
  if (ok) return stdout.toString();
  const cause = hide(causeIn(stderr, top)).slice(0, 1000);
  if ((isMachineTrouble(cause) || WRONG_HELM.test(cause)) && !cause.includes('execution error'))
    throw new Failure(
      `Kustomize could not build on this machine: ${cause}`,
      cause.includes('helm V3') ? INSTALL : 'Check the free space, the memory and the permissions.',
    );
  throw new InputError(
    `Kustomize fails: ${cause}`,
    'Run kustomize build on the folder to see all that it says.',
  );
}
