apiVersion: v2
name: nfs-subdir-external-provisioner
version: 4.0.18
