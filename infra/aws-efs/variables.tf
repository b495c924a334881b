variable "cluster_name" {
  description = "Name of the EKS cluster. The role and the policy are named after it."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[0-9A-Za-z][0-9A-Za-z_-]{0,99}$", var.cluster_name))
    error_message = "cluster_name must be an EKS cluster name: 1 to 100 letters, digits, hyphens and underscores, starting with a letter or digit."
  }
}

variable "create_role" {
  description = "Whether to create the controller's role. If false, attach policy_arn to a role of your own."
  type        = bool
  default     = true
  nullable    = false
}

variable "oidc_provider_arn" {
  description = "ARN of the cluster's IAM OIDC provider, in any partition. Required when create_role is true."
  type        = string
  default     = null

  validation {
    condition     = var.oidc_provider_arn != null || !var.create_role
    error_message = "oidc_provider_arn is required to create the role. Set it, or set create_role = false."
  }

  validation {
    condition = var.oidc_provider_arn == null || can(
      regex("^arn:aws(-[a-z]+)*:iam::[0-9]{12}:oidc-provider/[a-z0-9.-]+(/[0-9A-Za-z._-]+)*$", var.oidc_provider_arn)
    )
    error_message = "oidc_provider_arn must look like arn:PARTITION:iam::ACCOUNT:oidc-provider/ISSUER, with no https:// in the issuer."
  }
}

variable "namespace" {
  description = "Namespace of the controller's service account. Must match the component's namespace."
  type        = string
  default     = "kube-system"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", var.namespace))
    error_message = "namespace must be one Kubernetes namespace: up to 63 lower-case letters, digits and inner hyphens."
  }
}

variable "service_account" {
  description = "Name of the controller's service account, the only one that may assume the role."
  type        = string
  default     = "efs-csi-controller-sa"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$", var.service_account))
    error_message = "service_account must be one Kubernetes name: up to 253 lower-case letters, digits and inner hyphens or dots."
  }
}

variable "extra_tag_keys" {
  description = "Keys of the chart's controller.tags. The policy refuses an access point that carries any other key."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for key in var.extra_tag_keys :
      can(regex("^[\\p{L}\\p{Z}\\p{N}_.:/=+@-]{1,128}$", key)) && !can(regex("(?i)^aws:", key))
    ])
    error_message = "extra_tag_keys must be AWS tag keys: 1 to 128 letters, digits, spaces and _.:/=+@-, not starting with aws:."
  }
}

variable "file_system_arns" {
  description = "EFS file systems on which the controller may create access points. Empty means any in the account."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.file_system_arns :
      can(regex("^arn:aws(-[a-z]+)*:elasticfilesystem:[a-z0-9-]+:[0-9]{12}:file-system/fs-[0-9a-f]{8,40}$", arn))
    ])
    error_message = "file_system_arns must look like arn:PARTITION:elasticfilesystem:REGION:ACCOUNT:file-system/fs-ID; a bare id is not enough."
  }
}

variable "s3_file_system_arns" {
  description = "S3 Files file systems of the classes with provisioningMode s3files-ap. Empty grants nothing in S3 Files."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.s3_file_system_arns :
      can(regex("^arn:aws(-[a-z]+)*:s3files:[a-z0-9-]+:[0-9]{12}:file-system/fs-[0-9a-f]{17,40}$", arn))
    ])
    error_message = "s3_file_system_arns must look like arn:PARTITION:s3files:REGION:ACCOUNT:file-system/fs-ID; a bucket or a bare id is not enough."
  }
}

variable "allow_untagged_create" {
  description = "Whether the controller may create access points without tags, for classes with enableTagging: false."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_untagged_delete" {
  description = "Whether the controller may delete access points without the driver's tag. That includes those that others made."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_root_mount" {
  description = "Whether the controller may mount the file systems as root, for deleteAccessPointRootDir. That opens all their files to it."
  type        = bool
  default     = false
  nullable    = false
}

variable "cross_account_role_arns" {
  description = "Roles that the controller may assume: the awsRoleArn in each class's provisioner Secret."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.cross_account_role_arns :
      can(regex("^arn:aws(-[a-z]+)*:iam::[0-9]{12}:role/[^*?\\s]+$", arn))
    ])
    error_message = "cross_account_role_arns must look like arn:PARTITION:iam::ACCOUNT:role/NAME, with no wildcard."
  }
}

variable "permissions_boundary_arn" {
  description = "ARN of a policy to set as the role's permissions boundary."
  type        = string
  default     = null

  validation {
    condition = var.permissions_boundary_arn == null || can(
      regex("^arn:aws(-[a-z]+)*:iam::([0-9]{12}|aws):policy/.+$", var.permissions_boundary_arn)
    )
    error_message = "permissions_boundary_arn must look like arn:PARTITION:iam::ACCOUNT:policy/NAME."
  }
}

variable "tags" {
  description = "Tags of the role and the policy."
  type        = map(string)
  default     = {}
  nullable    = false
}
