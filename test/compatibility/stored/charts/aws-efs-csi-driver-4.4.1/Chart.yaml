apiVersion: v2
name: aws-efs-csi-driver
version: 4.4.1
