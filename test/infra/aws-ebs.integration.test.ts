import { EBS_CONTROLLER_ACCOUNT } from '../../charts/drivers/aws';
import { describeWith } from '../support/tools';
import { PROJECT, Workspace } from '../support/workspace';
import { AWS_NEEDS, TOFU_TIMEOUT_MS, tofuTest } from './tofu';

describeWith(AWS_NEEDS, 'infra/aws-ebs against the AWS provider', () => {
  test('it passes its own tests', () => expect(tofuTest('aws-ebs')).toBe(3), TOFU_TIMEOUT_MS);

  test("it trusts the driver's service account", () => {
    expect(new Workspace({}, PROJECT).read('infra/aws-ebs/variables.tf')).toContain(
      `"${EBS_CONTROLLER_ACCOUNT}"`,
    );
  });
});
