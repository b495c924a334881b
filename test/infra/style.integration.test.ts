import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { describeWith, tool } from '../support/tools';
import { InfraCopy, TOFU_TIMEOUT_MS } from './tofu';

const tflint = tool('tflint');

describeWith({ tofu: tool('tofu'), tflint }, 'style of infra/', () => {
  let infra: InfraCopy;
  beforeEach(() => {
    infra = new InfraCopy();
  });
  afterEach(() => infra.remove());

  const checkFormat = () => infra.run('.', ['fmt', '-check', '-recursive']);

  function lint(...args: string[]) {
    const { status, stdout, stderr } = spawnSync(
      tflint as string,
      [...args, '--no-color', '--call-module-type=local', `--config=${infra.path('.tflint.hcl')}`],
      { cwd: infra.path(), encoding: 'utf8', timeout: TOFU_TIMEOUT_MS },
    );
    return { status, output: stdout + stderr };
  }

  test('tofu fmt changes nothing', () => {
    expect(checkFormat()).toEqual({ status: 0, output: '' });
  });

  test('tflint finds nothing', () => {
    expect(lint('--recursive')).toEqual({ status: 0, output: '' });
  });

  test('both notice a careless file', () => {
    writeFileSync(infra.path('aws-efs/careless.tf'), 'variable   "unused" {}\n');

    expect(checkFormat()).toEqual({ status: 3, output: 'aws-efs/careless.tf\n' });
    expect(lint('--chdir=aws-efs')).toEqual({
      status: 2,
      output: expect.stringContaining('terraform_documented_variables'),
    });
  });
});
