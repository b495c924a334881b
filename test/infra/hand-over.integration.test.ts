import { EFS_CONTROLLER_ACCOUNT } from '../../charts/drivers/aws';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';
import { AWS_NEEDS, TOFU_TIMEOUT_MS, tofuTest } from './tofu';

describeWith(AWS_NEEDS, 'the two layers', () => {
  test(
    'the role that the Application names trusts its namespace and service account',
    async () => {
      const { spec } = (await Workspace.withExamples().mustSynth()).object(
        'eks/apps/application-efs-csi-driver',
      );
      const { name = EFS_CONTROLLER_ACCOUNT, annotations } =
        spec.source.helm.valuesObject.controller.serviceAccount;
      const [, account, role] = /::(\d+):role\/(.*)/.exec(annotations['eks.amazonaws.com/role-arn'])!;
      const text = `mock_provider "aws" {
  mock_resource "aws_iam_policy" {
    defaults = { arn = "arn:aws:iam::${account}:policy/mocked" }
  }
}

run "trust" {
  command = plan
  variables {
    cluster_name      = "eks"
    oidc_provider_arn = "arn:aws:iam::${account}:oidc-provider/oidc.example.com/id/0A"
  }
  assert {
    condition     = jsondecode(aws_iam_role.controller[0].assume_role_policy).Statement[0].Condition.StringEquals["oidc.example.com/id/0A:sub"] == "system:serviceaccount:${spec.destination.namespace}:${name}"
    error_message = "The role trusts another service account than the Application uses."
  }
  assert {
    condition     = output.role_name == "${role}"
    error_message = "The Application names another role."
  }
}
`;
      expect(tofuTest('aws-efs', text)).toBe(1);
    },
    TOFU_TIMEOUT_MS,
  );
});
