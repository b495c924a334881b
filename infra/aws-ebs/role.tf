locals {
  issuer    = split(":oidc-provider/", var.oidc_provider_arn)[1]
  full_name = "ebs-csi-driver-${var.cluster_name}"
}

resource "aws_iam_role" "controller" {
  # A role name holds 64 characters. The hash keeps apart clusters that differ only past the cut.
  name                 = length(local.full_name) <= 64 ? local.full_name : "${substr(local.full_name, 0, 55)}-${substr(sha256(var.cluster_name), 0, 8)}"
  description          = "EBS CSI controller of ${var.cluster_name}"
  permissions_boundary = var.permissions_boundary_arn
  tags                 = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = var.oidc_provider_arn }
      Condition = {
        StringEquals = {
          "${local.issuer}:sub" = "system:serviceaccount:${var.namespace}:${var.service_account}"
          "${local.issuer}:aud" = "sts.amazonaws.com"
        }
      }
    }]
  })
}

# AWS keeps this policy in step with the driver. It reaches only volumes and snapshots with the driver's tags.
# The ARN of a managed policy has a path that its name does not show, so IAM is asked for it.
data "aws_iam_policy" "driver" {
  name = "AmazonEBSCSIDriverPolicyV2"
}

resource "aws_iam_role_policy_attachment" "driver" {
  role       = aws_iam_role.controller.name
  policy_arn = data.aws_iam_policy.driver.arn
}

resource "aws_iam_role_policy" "kms" {
  count = var.kms_key_arn == null ? 0 : 1

  name = "kms"
  role = aws_iam_role.controller.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid      = "UseKey"
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKeyWithoutPlaintext"]
        Resource = [var.kms_key_arn]
      },
      {
        # Otherwise the controller could hand the key to anybody.
        Sid       = "GrantToAws"
        Effect    = "Allow"
        Action    = ["kms:CreateGrant"]
        Resource  = [var.kms_key_arn]
        Condition = { Bool = { "kms:GrantIsForAWSResource" = "true" } }
      },
    ]
  })
}
