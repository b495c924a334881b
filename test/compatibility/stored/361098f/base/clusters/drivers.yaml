infraOutputs: outputs.json
namespaces:
  scratch: {}
components:
  nfs:
    type: csi-driver-nfs
    version: 4.13.1
    server: nas.example.com
    share: /export
    valuesFiles: [values/nfs.yaml]
    snapshots: true
    storageClasses:
      nas: { default: true }
      moved: { share: /first }
      renamed: {}
      prunable: {}
      archive: { reclaimPolicy: Retain }
  subdir:
    type: nfs-subdir
    version: 4.0.18
    server: nas.example.com
    path: /export
    storageClasses:
      subdir: {}
  efs:
    type: aws-efs
    version: 4.4.1
    fileSystemId: { output: file_system_id }
    storageClasses:
      efs: { reclaimPolicy: Delete }
  hcloud:
    type: hetzner-csi
    version: 2.21.2
