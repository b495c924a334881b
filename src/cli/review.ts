import { Argument, type Command } from 'commander';
import { argocdProps, clusterProps } from '../../charts/props/cluster';
import { withoutUrlCredentials } from '../../core/secrets';
import type { DiffReport } from '../commands/diff/run';
import type { RenderOptions } from '../commands/render/run';
import { acceptCommands, acceptText } from '../report/accept';
import { diffText } from '../report/diff-text';
import { fixesShown } from '../report/fixes';
import { findingsMarkdown } from '../report/findings-markdown';
import { toMarkdown } from '../report/markdown';
import { withProgress } from '../report/progress';
import { treeText } from '../report/render';
import type { Printable } from '../report/report';
import type { ReviewFlags } from '../review/review';
import type { LoadFlags, Scope } from '../review/scope';
import { RULES } from '../rules';
import { CLUSTER, distributionOption, HELM_OPTIONS, matching, option, REPO_URL } from './options';
import type { Subcommand } from './subcommand';

export const ROOTS =
  'files or folders with the root Applications or ApplicationSets (default: roots, or those found below .)';

/** The flags that give hand-written roots the facts that a cluster file would hold. */
export const FOR_PATHS = [
  REPO_URL,
  option(
    '--kube-version <version>',
    'with paths: the version to render for',
    matching(clusterProps.kubernetes),
  ),
  option('--argocd-version <version>', "with paths: Argo CD's version", matching(argocdProps.version)),
  option('--api-versions <apis>', 'with paths: more APIs, separated by commas', (list) => list.split(',')),
  distributionOption('with paths: the distribution'),
  option('--kubelet-dir <dir>', "with paths: the kubelet's directory", matching(clusterProps.kubeletDir)),
];

const DIFF_OPTIONS = [
  option('--base <ref>', 'the branch, tag or commit to compare with').makeOptionMandatory(),
  option('--no-render', 'leave out what the charts render, and say so'),
  CLUSTER,
  option('--context <name>', 'say which volumes of this cluster each risk touches; only reads the cluster'),
  option('--kubeconfig <file>', 'with --context: the kubeconfig to use'),
  ...FOR_PATHS,
  ...HELM_OPTIONS,
];

/** Works out the scope of the command, and refuses flags that do not apply to that scope. */
export async function scopeFor(command: Command, paths: readonly string[]): Promise<Scope> {
  const flags = command.opts<LoadFlags>();
  const { scopeOf } = await import('../review/scope.js');
  const scope = await scopeOf(paths, process.cwd(), flags);
  const hasRoots = paths.length > 0 || scope.paths.length > 0 || !scope.hasAllRoots;
  const hasClusterFlag = FOR_PATHS.some((flag) => flag !== REPO_URL && flag.attributeName() in flags);
  if (!hasRoots && command.name() !== 'render' && hasClusterFlag)
    command.error('error: without paths, the cluster files say what the cluster is like');
  // `inventory` also takes the name of a destination.
  if (flags.cluster && command.name() !== 'inventory' && (paths.length > 0 || !scope.generated))
    command.error('error: --cluster names a cluster of a Stowage repository, and takes no paths');
  return scope;
}

async function reviewChange(scope: Scope, flags: ReviewFlags): Promise<DiffReport> {
  const { runDiff } = await import('../commands/diff/run.js');
  return withProgress((onProgress) => runDiff(scope, { ...flags, onProgress }));
}

/** These flags of `diff` change no finding. */
const WITHOUT_EFFECT = ['base', 'format', 'report', 'context', 'kubeconfig', 'timeout'];

/** The flags with which another run gets the same findings. */
function flagArguments(command: Command): string[] {
  return command.options.flatMap((declared) => {
    const key = declared.attributeName();
    const flag = `--${declared.name()}`;
    if (command.getOptionValueSource(key) !== 'cli' || WITHOUT_EFFECT.includes(key)) return [];
    // With the network, any cache does. That of a job in CI is not on the user's machine.
    if (key === 'cacheDir' && !command.getOptionValue('offline')) return [];
    const values = [command.getOptionValue(key) as string | string[]].flat();
    if (!declared.required) return [flag];
    return key === 'apiVersions'
      ? [flag, values.join(',')]
      : values.flatMap((value) => [flag, withoutUrlCredentials(value)]);
  });
}

const pathArguments = ({ args }: Command): string[] => args.map((path) => path.replace(/^-/, './-'));

/** The arguments with which `accept` repeats the review of this `diff`. */
function reviewArguments(command: Command): string[] {
  // In the job of a pull request, HEAD is a merge commit that the user's clone does not have.
  const { base } = command.opts<{ base: string }>();
  const branch = base === 'HEAD^1' && process.env.GITHUB_BASE_REF;
  return ['--base', branch ? `origin/${branch}` : base, ...flagArguments(command), ...pathArguments(command)];
}

function shownCheck(report: Printable): Printable {
  return {
    ...report,
    listsWaived: true,
    markdown: () => findingsMarkdown('check', report),
    html: async () => (await import('../report/html/index.js')).checkPage(report),
  };
}

function shownDiff(report: DiffReport & Printable): Printable {
  return {
    ...report,
    listsWaived: true,
    body: (colors) => diffText(report, colors),
    markdown: () => toMarkdown(report),
    html: async () => (await import('../report/html/index.js')).diffPage(report),
  };
}

export const check: Subcommand<LoadFlags & { fix?: boolean }> = {
  name: 'check',
  summary: 'render every chart with Helm and run all rules',
  description:
    'Render every chart as Argo CD would, and run all rules. With paths, do so for everything that their Applications lead to.',
  argument: new Argument('[path...]', `${ROOTS}, or with classes and volumes; - reads a pipe`),
  options: [
    option('--fix', "make the edits that are certain, such as a project's kinds, and bring dist/ up to date"),
    CLUSTER,
    ...FOR_PATHS,
    ...HELM_OPTIONS,
  ],
  formats: ['markdown', 'html', 'github'],
  failed: shownCheck,
  examples: [
    'stowage check',
    'stowage check --fix',
    'stowage check --cluster homelab --charts ~/charts',
    'stowage check apps/root.yaml --kube-version 1.30',
  ],
  async run(flags, command) {
    if (flags.fix && command.args.includes('-'))
      command.error('error: --fix edits files, and cannot edit a pipe');
    const scope = await scopeFor(command, command.args);
    const { runCheckWithFixes } = await import('../commands/check/fix.js');
    const report = await withProgress((onProgress) => runCheckWithFixes(scope, { ...flags, onProgress }));
    return shownCheck({
      ...report,
      ...fixesShown(report, flagArguments(command).concat(pathArguments(command))),
      root: scope.cwd,
    });
  },
};

export const diff: Subcommand<ReviewFlags> = {
  name: 'diff',
  summary: 'what a change does to each cluster, and its risks',
  description:
    'Compare the working tree with a Git ref, object by object, and report what would lose data or fail to sync. It follows the Applications from the generated clusters, the roots or the given paths, and renders their charts.',
  argument: new Argument('[path...]', ROOTS),
  options: DIFF_OPTIONS,
  formats: ['markdown', 'html', 'github'],
  failed: (report) => shownDiff({ ...report, data: undefined, changes: [] }),
  examples: [
    'stowage diff --base origin/main',
    'stowage diff --base origin/main apps/root.yaml',
    'stowage diff --base HEAD --no-render',
    'stowage diff --base origin/main --format markdown',
    'stowage diff --base origin/main --report review.md --report review.html',
  ],
  async run(flags, command) {
    const scope = await scopeFor(command, command.args);
    const review = await reviewChange(scope, flags);
    const suggestions = acceptCommands(review, reviewArguments(command));
    return shownDiff({ ...review, suggestions, root: scope.cwd });
  },
};

export const accept: Subcommand<ReviewFlags & { all?: boolean; reason?: string }> = {
  name: 'accept',
  summary: 'write the waivers for the errors of a change',
  description:
    'Review a change as `diff` does, and write waivers for its errors. An existing waiver with an outdated digest is renewed.',
  usage: '--base <ref> [path...] (--all | <rule> <target>) --reason <text>',
  argument: new Argument(
    '[args...]',
    'the paths of `diff`, if any, and then the rule and the target of an error',
  ),
  options: [
    option('--all', 'accept every error'),
    option('--reason <text>', 'why the change is safe; a waiver that is renewed keeps its own'),
    ...DIFF_OPTIONS,
  ],
  examples: [
    "stowage accept --base origin/main object-removed StorageClass/nas --reason 'No volume has it.'",
    "stowage accept --base origin/main apps/root.yaml --all --reason 'The data is copied.'",
  ],
  async run({ all, reason, ...flags }, command) {
    const { args } = command;
    const [rule = '', target = ''] = args.slice(-2);
    if (all ? RULES.has(rule) && /^[A-Z]\w*\//.test(target) : args.length < 2)
      command.error('error: give either --all, or the rule and the target of an error');
    if (reason?.trim() === '') command.error('error: --reason is empty; say why the change is safe');
    const scope = await scopeFor(command, all ? args : args.slice(0, -2));
    const review = await reviewChange(scope, flags);
    const { runAccept } = await import('../commands/accept/run.js');
    const report = runAccept(review, scope, all ? undefined : { rule, target }, reason);
    return { ...report, body: (colors) => acceptText(report, colors), hidesTally: true };
  },
};

export const render: Subcommand<RenderOptions> = {
  name: 'render',
  summary: 'the tree of Applications, and their objects',
  description: 'Follow Applications and ApplicationSets as Argo CD would, and show which of them render.',
  argument: new Argument('[path...]', ROOTS),
  options: [
    option(
      '--output <dir>',
      "write each Application's objects to NAME.yaml here, with what may be a secret hidden",
    ),
    ...FOR_PATHS,
    ...HELM_OPTIONS,
  ],
  examples: ['stowage render apps/root.yaml', 'stowage render --offline --output /tmp/objects'],
  async run(flags, command) {
    const { runRender } = await import('../commands/render/run.js');
    const scope = await scopeFor(command, command.args);
    const report = await withProgress((onProgress) => runRender(scope, { ...flags, onProgress }));
    return { ...report, body: (colors) => treeText(report.tree, colors) };
  },
};
