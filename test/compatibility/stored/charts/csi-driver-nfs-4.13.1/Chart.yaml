apiVersion: v2
name: csi-driver-nfs
version: 4.13.1
