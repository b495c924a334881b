import { createInterface } from 'node:readline';
import { Argument } from 'commander';
import { Failure } from '../../core/errors';
import { shellWord } from '../../core/text';
import type { MoveFlags, Request } from '../commands/move/request';
import type { MoveOptions } from '../commands/move/run';
import type { Plan } from '../move/move';
import { WaitProgress } from '../report/progress';
import type { Printable } from '../report/report';
import { colorsFor } from '../report/style';
import { CLUSTER_ACCESS, ROOT } from './live';
import { duration, HELM_OPTIONS, option, REPO_URL } from './options';
import type { Subcommand } from './subcommand';

interface Flags extends Omit<MoveOptions, 'again' | 'confirm' | 'progress'> {
  readonly root?: readonly string[];
  readonly yes?: boolean;
}

const OPTIONS = [
  ...CLUSTER_ACCESS,
  option('--dry-run', 'show the plan and the step that is due, and change neither the cluster nor a file'),
  option('--yes', 'write to the cluster without asking'),
  option('--wait <duration>', 'the limit of each wait for the cluster', duration).default(600_000, '10m'),
  option('--cluster <name>', "which of the repository's clusters the context is, if Stowage cannot tell"),
  ROOT,
  REPO_URL,
  ...HELM_OPTIONS,
];

const HOW =
  'A run does the steps that are due, in the cluster or in the working tree, and stops at the next merge. ' +
  'Run it again after each merge, until it is done. It asks before it writes to the cluster, and never commits or pushes.';

/** The flags that the next run needs too. */
function repeatedFlags({
  context,
  argocdContext,
  kubeconfig,
  cluster,
  root,
  repoUrl,
  charts,
}: Flags): string[] {
  const flags = {
    context,
    'argocd-context': argocdContext,
    kubeconfig,
    cluster,
    root,
    'repo-url': repoUrl,
    charts,
  };
  return Object.entries(flags).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `--${name} ${shellWord(value)}`),
  );
}

/** The end of the input and Ctrl-C count as no. */
function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.question(question, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => terminal.close());
}

async function run(request: Request, flags: Flags): Promise<Printable> {
  const { scopeOf } = await import('../review/scope.js');
  const { moveFor } = await import('../commands/move/moves.js');
  const { stepRows } = await import('../commands/move/report.js');
  const { runMove } = await import('../commands/move/run.js');
  const { moveText, planText } = await import('../report/move.js');
  const progress = new WaitProgress();
  let hasShownPlan = false;

  async function confirm(description: string, plan: Plan): Promise<void> {
    const step = `Step ${plan.position + 1}: ${description}`;
    if (flags.yes) return progress.say(step);
    if (!process.stdin.isTTY || !process.stderr.isTTY)
      throw new Failure(
        `There is no terminal to ask on, so this was not written to the cluster: ${description}`,
        'Run the command in a terminal, or pass --yes.',
      );
    if (!hasShownPlan)
      process.stderr.write(
        `${planText(plan.title, stepRows(plan), plan.position === 0, colorsFor(process.stderr))}\n\n`,
      );
    hasShownPlan = true;
    progress.say(step);
    if (!(await agrees(`Write this to the cluster? [y/N] `)))
      throw new Failure(
        `This was not written to the cluster: ${description}`,
        'Run the command again to go on.',
      );
  }

  const scope = await scopeOf(flags.root ?? [], process.cwd(), { ...flags, cluster: undefined });
  const options = { ...flags, again: repeatedFlags(flags), progress, confirm };
  const report = await runMove(moveFor(request), scope, options).finally(() => progress.stop());
  const showsWholePlan = !report.data.done && (report.data.dryRun || (report.isFirstRun && !hasShownPlan));
  return {
    ...report,
    root: scope.cwd,
    body: (colors) => moveText(report.data, showsWholePlan, colors),
    hidesTally: report.findings.length === 0,
  };
}

export const move: Subcommand<Flags & MoveFlags> = {
  name: 'move',
  summary: 'rename or move a claim or an Application, and keep its data',
  description: `Rename a claim, copy it to another class, rename an Application, or move one to another namespace. ${HOW}`,
  argument: new Argument('<object>', 'NAMESPACE/CLAIM, or Application/NAME'),
  options: [
    option('--to <name>', 'the new name of the claim or the Application'),
    option('--class <name>', 'for a claim: the StorageClass to copy it to'),
    option(
      '--image <image>',
      'with --class: the image of the copy, with bash and the GNU tools (default: Debian)',
    ),
    option('--namespace <name>', 'for an Application: the namespace to move it to, with its volumes'),
    ...OPTIONS,
  ],
  examples: [
    'stowage move wiki/data --to pages --context homelab',
    'stowage move wiki/data --class fast --context homelab --dry-run',
    'stowage move Application/wiki --to docs --context homelab',
    'stowage move Application/wiki --namespace docs --context homelab',
  ],
  async run(flags, { args: [target = ''] }) {
    const { moveRequest } = await import('../commands/move/request.js');
    return run(moveRequest(target, flags), flags);
  },
};

export const grow: Subcommand<Flags & { readonly size: string; readonly template?: string }> = {
  name: 'grow',
  summary: 'grow a claim, or the claims of a StatefulSet',
  description: `Grow a claim, or every claim of a StatefulSet together with its template. ${HOW}`,
  argument: new Argument('<object>', 'NAMESPACE/NAME of a claim or a StatefulSet'),
  options: [
    option('--size <size>', 'the new size, such as 20Gi').makeOptionMandatory(),
    option('--template <name>', 'the claim template to grow, if there are several'),
    ...OPTIONS,
  ],
  examples: ['stowage grow wiki/data --size 20Gi --context homelab'],
  async run(flags, { args: [target = ''] }) {
    const { growRequest } = await import('../commands/move/request.js');
    return run(growRequest(target, flags.size, flags.template), flags);
  },
};
