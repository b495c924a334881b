infraOutputs: outputs.json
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
      moved: { share: /second }
      other-name: {}
      prunable: { annotations: { argocd.argoproj.io/sync-options: Prune=true } }
      archive: { volumeBindingMode: WaitForFirstConsumer }
  subdir:
    type: nfs-subdir
    version: 4.0.18
    server: nas.example.com
    path: /other
    provisioner: example.com/subdir
    storageClasses:
      subdir: {}
  efs:
    type: aws-efs
    version: 4.4.1
    fileSystemId: { output: file_system_id }
    deleteAccessPointRootDir: true
    storageClasses:
      efs: { reclaimPolicy: Delete }
