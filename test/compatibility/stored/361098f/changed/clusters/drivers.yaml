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
allow:
  - rule: driver-removed
    target: Application/hcloud
    change: ba867d05b0a3
    reason: Decision 1 in clusters/drivers.yaml.
  - rule: object-removed
    target: Namespace/scratch
    change: 1a344ec1fcf4
    reason: Decision 2 in clusters/drivers.yaml.
  - rule: object-removed
    target: StorageClass/renamed
    change: 4992fc5d5f32
    reason: Decision 3 in clusters/drivers.yaml.
  - rule: backend-changed
    target: StorageClass/moved
    change: 658005ae73ab
    reason: Decision 4 in clusters/drivers.yaml.
  - rule: immutable-field
    target: StorageClass/moved
    change: 9448b82f6cdb
    reason: Decision 5 in clusters/drivers.yaml.
  - rule: protection-lifted
    target: StorageClass/prunable
    change: f0c9a242363d
    reason: Decision 6 in clusters/drivers.yaml.
  - rule: immutable-field
    target: StorageClass/archive
    change: 6c57ce244f66
    reason: Decision 7 in clusters/drivers.yaml.
  - rule: backend-changed
    target: Application/subdir
    change: e5fabdd69818
    reason: Decision 8 in clusters/drivers.yaml.
  - rule: provisioner-changed
    target: Application/subdir
    change: bcb263f39cc3
    reason: Decision 9 in clusters/drivers.yaml.
  - rule: immutable-field
    target: StorageClass/subdir
    change: 06705ae5c357
    reason: Decision 10 in clusters/drivers.yaml.
  - rule: protection-lifted
    target: Application/efs
    change: 25b8684915b3
    reason: Decision 11 in clusters/drivers.yaml.
