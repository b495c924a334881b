output "role_arn" {
  description = "ARN of the controller's role, for the component's roleArn."
  value       = aws_iam_role.controller.arn
}

output "role_name" {
  description = "Name of the controller's role, to attach more policies."
  value       = aws_iam_role.controller.name
}
