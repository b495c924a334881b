locals {
  # The driver puts this tag on each access point that it creates, unless a class has enableTagging: false.
  driver_tag = "efs.csi.aws.com/cluster"

  has_driver_tag      = { "aws:ResourceTag/${local.driver_tag}" = "true" }
  requests_driver_tag = { "aws:RequestTag/${local.driver_tag}" = "true" }
  allowed_tag_keys    = { "aws:TagKeys" = sort(setunion([local.driver_tag], var.extra_tag_keys)) }

  efs_file_systems = coalescelist(sort(var.file_system_arns), ["*"])
  s3_file_systems  = sort(var.s3_file_system_arns)
  s3_access_points = formatlist("%s/access-point/*", local.s3_file_systems)

  # The ARN of an EFS access point does not name its file system, only the region and the account.
  efs_access_points = distinct([for arn in local.efs_file_systems : replace(arn, "/file-system.*/", "access-point/*")])

  efs_statements = [
    {
      Sid    = "Describe"
      Effect = "Allow"
      Action = [
        "ec2:DescribeAvailabilityZones",
        "elasticfilesystem:DescribeAccessPoints",
        "elasticfilesystem:DescribeFileSystems",
        "elasticfilesystem:DescribeMountTargets",
      ]
      Resource = ["*"]
    },
    {
      Sid      = "CreateTaggedAccessPoints"
      Effect   = "Allow"
      Action   = ["elasticfilesystem:CreateAccessPoint"]
      Resource = local.efs_file_systems
      Condition = {
        StringEquals                = local.requests_driver_tag
        "ForAllValues:StringEquals" = local.allowed_tag_keys
      }
    },
    {
      # Only during creation: otherwise the controller could tag any access point and then delete it.
      Sid      = "TagOnCreation"
      Effect   = "Allow"
      Action   = ["elasticfilesystem:TagResource"]
      Resource = ["*"]
      Condition = {
        StringEquals                = merge(local.requests_driver_tag, { "elasticfilesystem:CreateAction" = "CreateAccessPoint" })
        "ForAllValues:StringEquals" = local.allowed_tag_keys
      }
    },
    {
      Sid       = "DeleteTaggedAccessPoints"
      Effect    = "Allow"
      Action    = ["elasticfilesystem:DeleteAccessPoint"]
      Resource  = ["*"]
      Condition = { StringEquals = local.has_driver_tag }
    },
  ]

  s3_statements = [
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
      Resource = local.s3_file_systems
      Condition = {
        StringEquals                = local.requests_driver_tag
        "ForAllValues:StringEquals" = local.allowed_tag_keys
      }
    },
    {
      Sid      = "S3FilesTagOnCreation"
      Effect   = "Allow"
      Action   = ["s3files:TagResource"]
      Resource = ["*"]
      Condition = {
        StringEquals                = merge(local.requests_driver_tag, { "s3files:CreateAction" = "CreateAccessPoint" })
        "ForAllValues:StringEquals" = local.allowed_tag_keys
      }
    },
    {
      Sid       = "S3FilesDeleteTaggedAccessPoints"
      Effect    = "Allow"
      Action    = ["s3files:DeleteAccessPoint"]
      Resource  = local.s3_access_points
      Condition = { StringEquals = local.has_driver_tag }
    },
  ]

  # A statement for each service, so that the * of "any EFS file system" never reaches S3 Files.
  services = [
    for service in [
      { sid = "", name = "elasticfilesystem", file_systems = local.efs_file_systems, access_points = local.efs_access_points },
      { sid = "S3Files", name = "s3files", file_systems = local.s3_file_systems, access_points = local.s3_access_points },
    ] : service if length(service.file_systems) > 0
  ]

  # Needs no condition: a request with tags must still pass TagResource.
  untagged_create_statements = [
    for service in local.services : {
      Sid      = "${service.sid}CreateUntaggedAccessPoints"
      Effect   = "Allow"
      Action   = ["${service.name}:CreateAccessPoint"]
      Resource = service.file_systems
    } if var.allow_untagged_create
  ]

  untagged_delete_statements = [
    for service in local.services : {
      Sid      = "${service.sid}DeleteUntaggedAccessPoints"
      Effect   = "Allow"
      Action   = ["${service.name}:DeleteAccessPoint"]
      Resource = service.access_points
    } if var.allow_untagged_delete
  ]

  # To remove a volume's files, the controller mounts the whole file system under its own role.
  root_mount_statements = [
    for service in local.services : {
      Sid      = "${service.sid}MountAsRoot"
      Effect   = "Allow"
      Action   = formatlist("${service.name}:%s", ["ClientMount", "ClientRootAccess", "ClientWrite"])
      Resource = service.file_systems
    } if var.allow_root_mount
  ]

  cross_account_statement = {
    Sid      = "AssumeCrossAccountRoles"
    Effect   = "Allow"
    Action   = ["sts:AssumeRole"]
    Resource = sort(var.cross_account_role_arns)
  }

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      local.efs_statements,
      [for statement in local.s3_statements : statement if length(var.s3_file_system_arns) > 0],
      local.untagged_create_statements,
      local.untagged_delete_statements,
      local.root_mount_statements,
      length(var.cross_account_role_arns) > 0 ? [local.cross_account_statement] : [],
    )
  })
}

resource "aws_iam_policy" "controller" {
  name        = local.name
  description = "Lets the EFS CSI controller of ${var.cluster_name} manage access points"
  tags        = var.tags
  policy      = local.policy

  lifecycle {
    # IAM would say so only during the apply.
    precondition {
      condition     = length(replace(local.policy, " ", "")) <= 6144
      error_message = "The policy is over IAM's limit of 6144 characters. List fewer file systems, roles or tag keys, and attach a second policy for the rest."
    }
  }
}
