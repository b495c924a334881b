mock_provider "aws" {
  # The provider's own checks still run on mocks, and refuse a random string as an ARN.
  mock_data "aws_iam_policy" {
    defaults = { arn = "arn:aws:iam::aws:policy/any-path/Mocked" }
  }
}

variables {
  cluster_name      = "aws"
  oidc_provider_arn = "arn:aws:iam::111122223333:oidc-provider/oidc.example.com/id/0A"
}

run "defaults" {
  command = plan

  assert {
    condition = jsondecode(aws_iam_role.controller.assume_role_policy).Statement == [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = var.oidc_provider_arn }
      Condition = {
        StringEquals = {
          "oidc.example.com/id/0A:sub" = "system:serviceaccount:kube-system:ebs-csi-controller-sa"
          "oidc.example.com/id/0A:aud" = "sts.amazonaws.com"
        }
      }
    }]
    error_message = "The role must trust only the controller's service account."
  }

  assert {
    condition     = output.role_name == "ebs-csi-driver-aws" && length(aws_iam_role_policy.kms) == 0
    error_message = "The role must have the cluster's name, and no right to a key."
  }

  assert {
    condition     = data.aws_iam_policy.driver.name == "AmazonEBSCSIDriverPolicyV2" && aws_iam_role_policy_attachment.driver.policy_arn == "arn:aws:iam::aws:policy/any-path/Mocked"
    error_message = "The role must get the ARN that IAM gives for the policy's name."
  }
}

run "key_in_another_partition_with_a_long_name" {
  command = plan

  variables {
    cluster_name      = "a-cluster-whose-name-is-much-longer-than-the-name-of-a-role-may-be"
    oidc_provider_arn = "arn:aws-cn:iam::111122223333:oidc-provider/oidc.example.com/id/0A"
    kms_key_arn       = "arn:aws-cn:kms:cn-north-1:111122223333:key/0a1b"
  }

  assert {
    condition = jsondecode(aws_iam_role_policy.kms[0].policy).Statement == [
      { Sid = "UseKey", Effect = "Allow", Action = ["kms:Decrypt", "kms:GenerateDataKeyWithoutPlaintext"], Resource = [var.kms_key_arn] },
      { Sid = "GrantToAws", Effect = "Allow", Action = ["kms:CreateGrant"], Resource = [var.kms_key_arn], Condition = { Bool = { "kms:GrantIsForAWSResource" = "true" } } },
    ]
    error_message = "The role must reach that key and no other."
  }

  assert {
    condition     = length(output.role_name) == 64
    error_message = "A long name must be cut to what IAM takes."
  }
}

run "each_input_is_checked" {
  command = plan

  variables {
    cluster_name             = "a b"
    oidc_provider_arn        = "https://oidc.example.com"
    namespace                = "*"
    service_account          = "*"
    kms_key_arn              = "alias/ebs"
    permissions_boundary_arn = "boundary"
  }

  expect_failures = [
    var.cluster_name,
    var.oidc_provider_arn,
    var.namespace,
    var.service_account,
    var.kms_key_arn,
    var.permissions_boundary_arn,
  ]
}
