variable "cluster_name" {
  description = "Name of the EKS cluster. The role is named after it."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[0-9A-Za-z][0-9A-Za-z_-]{0,99}$", var.cluster_name))
    error_message = "cluster_name must be an EKS cluster name: 1 to 100 letters, digits, hyphens and underscores, starting with a letter or digit."
  }
}

variable "oidc_provider_arn" {
  description = "ARN of the cluster's IAM OIDC provider, in any partition."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^arn:aws(-[a-z]+)*:iam::[0-9]{12}:oidc-provider/[a-z0-9.-]+(/[0-9A-Za-z._-]+)*$", var.oidc_provider_arn))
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
  default     = "ebs-csi-controller-sa"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$", var.service_account))
    error_message = "service_account must be one Kubernetes name: up to 253 lower-case letters, digits and inner hyphens or dots."
  }
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that classes name as kmsKeyId. The account's default key for EBS needs none."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:aws(-[a-z]+)*:kms:[a-z0-9-]+:[0-9]{12}:key/[a-z0-9-]+$", var.kms_key_arn))
    error_message = "kms_key_arn must look like arn:PARTITION:kms:REGION:ACCOUNT:key/ID. IAM matches no alias or bare id."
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
  description = "Tags of the role."
  type        = map(string)
  default     = {}
  nullable    = false
}
