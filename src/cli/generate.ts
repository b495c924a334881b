import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { Failure } from '../../core/errors';
import { hasErrors } from '../../core/finding';
import type { SynthOptions } from '../commands/synth/run';
import type { HelmOptions } from '../load/helm/toolbox';
import { isInside, writeTree } from '../load/tree/files';
import { failureText } from '../report/failure';
import { colorsFor } from '../report/style';
import { toText } from '../report/text';
import { CLUSTER, HELM_OPTIONS, option } from './options';
import { repositoryRoot, type Subcommand } from './subcommand';

export const synth: Subcommand<SynthOptions> = {
  name: 'synth',
  summary: 'write dist/',
  description: 'Validate the input and write dist/. On any error, dist/ stays as it is.',
  options: [option('--check', 'write nothing, and exit 1 when dist/ is out of date'), CLUSTER],
  formats: ['github'],
  examples: ['stowage synth', 'stowage synth --cluster homelab', 'stowage synth --check'],
  async run(flags) {
    const { runSynth } = await import('../commands/synth/run.js');
    const root = await repositoryRoot();
    return { ...(await runSynth(root, flags)), root };
  },
};

export const lock: Subcommand<HelmOptions> = {
  name: 'lock',
  summary: 'record chart digests',
  description:
    'Fetch every pinned chart and write its digest to stowage.lock. `check` fails when one changes.',
  options: HELM_OPTIONS,
  examples: ['stowage lock'],
  async run(flags) {
    const { runLock } = await import('../commands/lock/run.js');
    return runLock(await repositoryRoot(), flags);
  },
};

export const importTypes: Subcommand<HelmOptions> = {
  name: 'import',
  summary: "write a type for each chart's values",
  description:
    "Write a TypeScript type for each chart's values into imports/, and an editor schema for cluster files.",
  options: HELM_OPTIONS,
  examples: ['stowage import', 'stowage import --charts ~/charts'],
  async run(flags) {
    const { runImport } = await import('../commands/import/run.js');
    return runImport(await repositoryRoot(), flags);
  },
};

/** Runs `synth` and returns whether it succeeded. The report goes to stderr, because cdk8s swallows the app's stdout. */
async function synthInto(staging: string): Promise<boolean> {
  const { runSynth } = await import('../commands/synth/run.js');
  const root = await repositoryRoot();
  const result = await runSynth(root);
  process.stderr.write(toText(result, colorsFor(process.stderr)));
  if (hasErrors(result.findings)) return false;
  // `cdk8s synth --stdout` joins files without a separator.
  const separated = Array.from(result.files, ([path, text]) => [path, `---\n${text}`] as const);
  if (!isInside(join(root, 'dist'), staging)) writeTree(staging, separated);
  return true;
}

/** This is the `app` of cdk8s.yaml. It runs `synth`, and copies the files to the folder that cdk8s specifies. */
export function cdk8sAppCommand(): Command {
  return new Command('cdk8s-app').action(async () => {
    const outdir = process.env.CDK8S_OUTDIR;
    if (outdir === undefined)
      throw new Failure('This command is for cdk8s to run.', 'Run `stowage synth` or `cdk8s synth`.');
    const staging = resolve(outdir);
    const succeeded = await synthInto(staging).catch(
      (error: unknown) => void process.stderr.write(failureText(error)),
    );
    if (succeeded) return;
    // cdk8s prints a stack trace if the app fails, but only one line if the output folder is missing. It exits with 1
    // either way.
    if (existsSync(staging) && readdirSync(staging).length === 0) rmdirSync(staging);
    if (existsSync(staging)) process.exitCode = 1;
  });
}
