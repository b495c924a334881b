import { Command } from 'commander';
import { version } from '../../package.json';
import { cache } from './cache';
import { ciCommand } from './ci';
import { explain } from './explain';
import { cdk8sAppCommand, importTypes, lock, synth } from './generate';
import { inventory } from './inventory';
import { apply, status } from './live';
import { grow, move } from './move';
import { accept, check, diff, render } from './review';
import { adopt, init } from './start';
import { examplesText, toCommand, type Subcommand } from './subcommand';

export const COMMANDS: readonly Subcommand[] = [
  init,
  adopt,
  synth,
  check,
  lock,
  importTypes,
  diff,
  accept,
  render,
  inventory,
  apply,
  status,
  move,
  grow,
  explain,
  cache,
];

const EXAMPLES = [
  'stowage init --driver csi-driver-nfs',
  'stowage synth',
  'stowage check',
  'stowage diff --base origin/main',
];

const EXIT_CODES = `
Exit codes:
  0  nothing wrong, warnings aside
  1  at least one error finding
  2  wrong usage, or the job could not be done`;

export function createProgram(): Command {
  const program = new Command('stowage')
    .description('Generate and review the GitOps repository for Kubernetes storage.')
    .version(version)
    .option('--trace', 'print the stack of an unexpected failure')
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride()
    .addHelpText('after', examplesText(EXAMPLES))
    .addHelpText('after', EXIT_CODES);
  for (const subcommand of COMMANDS) program.addCommand(toCommand(subcommand).copyInheritedSettings(program));
  program.addCommand(ciCommand().copyInheritedSettings(program));
  return program.addCommand(cdk8sAppCommand().copyInheritedSettings(program), { hidden: true });
}
