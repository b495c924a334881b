# What each opt-in input adds after the four statements that module.tftest.hcl asserts.

mock_provider "aws" {}

variables {
  cluster_name = "eks"
  create_role  = false
}

run "untagged_creation_alone" {
  command = plan

  variables {
    allow_untagged_create = true
  }

  assert {
    condition = [for index, one in jsondecode(aws_iam_policy.controller.policy).Statement : one if index >= 4] == [
      { Sid = "CreateUntaggedAccessPoints", Effect = "Allow", Action = ["elasticfilesystem:CreateAccessPoint"], Resource = ["*"] },
    ]
    error_message = "Creating without tags must not bring the right to delete, nor any right in S3 Files."
  }
}

run "s3_files_alone" {
  command = plan

  variables {
    s3_file_system_arns = ["arn:aws:s3files:eu-west-1:111122223333:file-system/fs-0123456789abcdef0"]
    extra_tag_keys      = ["team"]
  }

  assert {
    condition = [for index, one in jsondecode(aws_iam_policy.controller.policy).Statement : one if index >= 4] == [
      {
        Sid      = "S3FilesList"
        Effect   = "Allow"
        Action   = ["s3files:ListAccessPoints", "s3files:ListFileSystems"]
        Resource = ["*"]
      },
      {
        Sid      = "S3FilesCreateTaggedAccessPoints"
        Effect   = "Allow"
        Action   = ["s3files:CreateAccessPoint"]
        Resource = ["arn:aws:s3files:eu-west-1:111122223333:file-system/fs-0123456789abcdef0"]
        Condition = {
          StringEquals                = { "aws:RequestTag/efs.csi.aws.com/cluster" = "true" }
          "ForAllValues:StringEquals" = { "aws:TagKeys" = ["efs.csi.aws.com/cluster", "team"] }
        }
      },
      {
        Sid      = "S3FilesTagOnCreation"
        Effect   = "Allow"
        Action   = ["s3files:TagResource"]
        Resource = ["*"]
        Condition = {
          StringEquals = {
            "aws:RequestTag/efs.csi.aws.com/cluster" = "true"
            "s3files:CreateAction"                   = "CreateAccessPoint"
          }
          "ForAllValues:StringEquals" = { "aws:TagKeys" = ["efs.csi.aws.com/cluster", "team"] }
        }
      },
      {
        Sid       = "S3FilesDeleteTaggedAccessPoints"
        Effect    = "Allow"
        Action    = ["s3files:DeleteAccessPoint"]
        Resource  = ["arn:aws:s3files:eu-west-1:111122223333:file-system/fs-0123456789abcdef0/access-point/*"]
        Condition = { StringEquals = { "aws:ResourceTag/efs.csi.aws.com/cluster" = "true" } }
      },
    ]
    error_message = "S3 Files must get the rights that EFS has, on the given file systems."
  }
}

run "any_efs_file_system_does_not_widen_s3_files" {
  command = plan

  variables {
    s3_file_system_arns   = ["arn:aws:s3files:eu-west-1:111122223333:file-system/fs-0123456789abcdef0"]
    allow_untagged_delete = true
  }

  assert {
    condition = [for index, one in jsondecode(aws_iam_policy.controller.policy).Statement : [one.Action, one.Resource] if index >= 8] == [
      [["elasticfilesystem:DeleteAccessPoint"], ["*"]],
      [["s3files:DeleteAccessPoint"], ["${one(var.s3_file_system_arns)}/access-point/*"]],
    ]
    error_message = "Only deletion must be added, and in S3 Files only on the given file systems."
  }
}

run "every_right" {
  command = plan

  variables {
    file_system_arns = [
      "arn:aws:elasticfilesystem:eu-west-1:111122223333:file-system/fs-0000000a",
      "arn:aws:elasticfilesystem:eu-west-1:111122223333:file-system/fs-0000000b",
    ]
    s3_file_system_arns     = ["arn:aws:s3files:eu-west-1:111122223333:file-system/fs-0123456789abcdef0"]
    cross_account_role_arns = ["arn:aws:iam::444455556666:role/efs"]
    allow_untagged_create   = true
    allow_untagged_delete   = true
    allow_root_mount        = true
  }

  assert {
    condition = [for index, one in jsondecode(aws_iam_policy.controller.policy).Statement : one if index >= 8] == [
      {
        Sid      = "CreateUntaggedAccessPoints"
        Effect   = "Allow"
        Action   = ["elasticfilesystem:CreateAccessPoint"]
        Resource = [for arn in var.file_system_arns : arn]
      },
      {
        Sid      = "S3FilesCreateUntaggedAccessPoints"
        Effect   = "Allow"
        Action   = ["s3files:CreateAccessPoint"]
        Resource = [one(var.s3_file_system_arns)]
      },
      {
        Sid      = "DeleteUntaggedAccessPoints"
        Effect   = "Allow"
        Action   = ["elasticfilesystem:DeleteAccessPoint"]
        Resource = ["arn:aws:elasticfilesystem:eu-west-1:111122223333:access-point/*"]
      },
      {
        Sid      = "S3FilesDeleteUntaggedAccessPoints"
        Effect   = "Allow"
        Action   = ["s3files:DeleteAccessPoint"]
        Resource = ["${one(var.s3_file_system_arns)}/access-point/*"]
      },
      {
        Sid      = "MountAsRoot"
        Effect   = "Allow"
        Action   = ["elasticfilesystem:ClientMount", "elasticfilesystem:ClientRootAccess", "elasticfilesystem:ClientWrite"]
        Resource = [for arn in var.file_system_arns : arn]
      },
      {
        Sid      = "S3FilesMountAsRoot"
        Effect   = "Allow"
        Action   = ["s3files:ClientMount", "s3files:ClientRootAccess", "s3files:ClientWrite"]
        Resource = [one(var.s3_file_system_arns)]
      },
      {
        Sid      = "AssumeCrossAccountRoles"
        Effect   = "Allow"
        Action   = ["sts:AssumeRole"]
        Resource = ["arn:aws:iam::444455556666:role/efs"]
      },
    ]
    error_message = "Each right must be held to the given file systems and roles, as far as their ARNs allow."
  }
}

run "a_policy_that_iam_would_refuse" {
  command = plan

  variables {
    s3_file_system_arns = [for id in range(40) : format("arn:aws:s3files:eu-west-1:111122223333:file-system/fs-%017d", id)]
  }

  expect_failures = [aws_iam_policy.controller]
}
