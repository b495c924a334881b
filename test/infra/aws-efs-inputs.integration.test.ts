import { describeValidations } from './validation';

const providerArn = (partition: string, issuer = 'oidc.eks.eu-west-1.amazonaws.com/id/0A1B2C') =>
  `arn:${partition}:iam::111122223333:oidc-provider/${issuer}`;

const fileSystemArn = (service: string) =>
  `arn:aws:${service}:eu-west-1:111122223333:file-system/fs-0123456789abcdef0`;

describeValidations('aws-efs', {
  required: { cluster_name: 'eks', oidc_provider_arn: providerArn('aws') },
  accepted: [
    { cluster_name: 'Shop_EU-1' },
    { create_role: false, oidc_provider_arn: null },
    { oidc_provider_arn: providerArn('aws-us-gov') },
    { oidc_provider_arn: providerArn('aws-iso-b') },
    { extra_tag_keys: ['Kostenträger', 'example.com/team'] },
    { s3_file_system_arns: [fileSystemArn('s3files')] },
    { cross_account_role_arns: ['arn:aws-cn:iam::444455556666:role/storage/efs'] },
    { permissions_boundary_arn: 'arn:aws:iam::aws:policy/PowerUserAccess' },
  ],
  refused: [
    [{ cluster_name: '' }, 'must be an EKS cluster name'],
    [{ cluster_name: 'my cluster' }, 'must be an EKS cluster name'],
    [{ cluster_name: 'a'.repeat(101) }, 'must be an EKS cluster name'],
    [{ oidc_provider_arn: null }, 'required to create the role'],
    [{ oidc_provider_arn: 'https://issuer.example.com/id/0A1B2C' }, 'must look like arn:'],
    [{ oidc_provider_arn: providerArn('aws', 'https://issuer.example.com') }, 'no https://'],
    [{ namespace: '*' }, 'one Kubernetes namespace'],
    [{ service_account: 'kube-system:efs' }, 'one Kubernetes name'],
    [{ extra_tag_keys: ['team', '*'] }, 'must be AWS tag keys'],
    [{ extra_tag_keys: ['AWS:team'] }, 'must be AWS tag keys'],
    [{ file_system_arns: ['fs-0123456789abcdef0'] }, 'a bare id is not enough'],
    [{ file_system_arns: [fileSystemArn('s3files')] }, 'PARTITION:elasticfilesystem:'],
    [{ s3_file_system_arns: [fileSystemArn('elasticfilesystem')] }, 'PARTITION:s3files:'],
    [{ s3_file_system_arns: ['arn:aws:s3:::bucket'] }, 'PARTITION:s3files:'],
    [{ cross_account_role_arns: ['arn:aws:iam::444455556666:role/*'] }, 'with no wildcard'],
    [{ cross_account_role_arns: ['arn:aws:iam::444455556666:root'] }, 'ACCOUNT:role/NAME'],
    [{ permissions_boundary_arn: 'boundary' }, 'permissions_boundary_arn must look like'],
  ],
});
