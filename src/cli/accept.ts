import { Command } from 'commander';
import { acceptText } from '../report/accept';
import { RULES } from '../rules';
import { reviewChange, withDiffOptions, type DiffFlags } from './diff';
import { examples, finish, formatOption, type Format } from './shared';

type AcceptFlags = DiffFlags & { all?: boolean; reason?: string; format: Format };

export function acceptCommand(): Command {
  const command: Command = new Command('accept')
    .summary('write the waivers for the errors of a change')
    .description(
      'Review a change as `diff` does, and write waivers for its errors. A waiver whose digest does not fit is renewed.',
    )
    .usage('--base <ref> [path...] (--all | <rule> <target>) --reason <text>')
    .argument('[args...]', 'the paths of `diff`, if any, and then the rule and the target of an error')
    .option('--all', 'accept every error')
    .option('--reason <text>', 'why the change is safe; a waiver that is renewed keeps its own');
  return withDiffOptions(command)
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        "stowage accept --base origin/main object-removed StorageClass/nas --reason 'No volume has it.'",
        "stowage accept --base origin/main apps/root.yaml --all --reason 'The data is copied.'",
      ),
    )
    .action(async (args: string[], { format, all, reason, ...flags }: AcceptFlags) => {
      const [rule = '', target = ''] = args.slice(-2);
      if (all ? RULES.has(rule) && /^[A-Z]\w*\//.test(target) : args.length < 2)
        command.error('error: give either --all, or the rule and the target of an error');
      if (reason?.trim() === '') command.error('error: --reason is empty; say why the change is safe');
      const { report: review, scope } = await reviewChange(command, all ? args : args.slice(0, -2), flags);
      const { runAccept } = await import('../commands/accept/run.js');
      const report = runAccept(review, scope, all ? undefined : { rule, target }, reason);
      finish(
        { ...report, body: (colors) => acceptText(report, colors), hidesTally: true },
        format,
        scope.cwd,
      );
    });
}
