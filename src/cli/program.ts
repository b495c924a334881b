import { Command } from 'commander';
import { version } from '../../package.json';
import { acceptCommand } from './accept';
import { adoptCommand } from './adopt';
import { applyCommand } from './apply';
import { cacheCommand } from './cache';
import { cdk8sAppCommand } from './cdk8s-app';
import { checkCommand } from './check';
import { diffCommand } from './diff';
import { explainCommand } from './explain';
import { importCommand } from './import';
import { initCommand } from './init';
import { lockCommand } from './lock';
import { renderCommand } from './render';
import { examples } from './shared';
import { statusCommand } from './status';
import { synthCommand } from './synth';

const COMMANDS = [
  initCommand,
  adoptCommand,
  synthCommand,
  checkCommand,
  lockCommand,
  importCommand,
  diffCommand,
  acceptCommand,
  renderCommand,
  applyCommand,
  statusCommand,
  explainCommand,
  cacheCommand,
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
    .addHelpText(
      'after',
      examples(
        'stowage init --driver csi-driver-nfs',
        'stowage synth',
        'stowage check',
        'stowage diff --base origin/main',
      ),
    )
    .addHelpText('after', EXIT_CODES);
  for (const create of COMMANDS) program.addCommand(create().copyInheritedSettings(program));
  return program.addCommand(cdk8sAppCommand().copyInheritedSettings(program), { hidden: true });
}
