repo:
  url: https://git.example.com/platform/storage.git
  revision: main
defaults:
  kubernetes: 1.30
allow:
  - { cluster: apps, rule: driver-removed, target: Application/removed, change: "c641eb63c370", reason: Planned }
  - { cluster: drivers, rule: driver-removed, target: Application/hcloud, change: "ba867d05b0a3", reason: Planned }
  - { cluster: drivers, rule: object-removed, target: Namespace/scratch, change: "1a344ec1fcf4", reason: Planned }
  - { cluster: drivers, rule: object-removed, target: StorageClass/renamed, change: "4992fc5d5f32", reason: Planned }
  - { cluster: retired, rule: cluster-removed, target: Cluster/retired, change: "bf97232090d5", reason: Planned }
  - { cluster: apps, rule: object-removed, target: PersistentVolumeClaim/dropped, change: "ad0ca60f2359", reason: Planned }
  - { cluster: apps, rule: object-removed, target: StatefulSet/db, change: "12ff9bbe6367", reason: Planned }
  - { cluster: apps, rule: immutable-field, target: Deployment/web, change: "ee824e495b26", reason: Planned }
  - { cluster: apps, rule: backend-changed, target: Deployment/web, change: "42d940fcf61f", reason: Planned }
  - { cluster: apps, rule: protection-lifted, target: PersistentVolume/share, change: "2871740a8e0a", reason: Planned }
  - { cluster: apps, rule: protection-lifted, target: PersistentVolumeClaim/data, change: "7a4e2d327dbb", reason: Planned }
  - { cluster: apps, rule: release-renamed, target: Application/renamed, change: "fb8d8a1f62ee", reason: Planned }
  - { cluster: apps, rule: destination-changed, target: Application/moved, change: "5120e062d659", reason: Planned }
  - { cluster: apps, rule: wider-rights, target: AppProject/moved, change: "43af789b74d0", reason: Planned }
  - { cluster: apps, rule: protection-lifted, target: Application/cascading, change: "98fa0d033385", reason: Planned }
  - { cluster: drivers, rule: immutable-field, target: StorageClass/moved, change: "9448b82f6cdb", reason: Planned }
  - { cluster: drivers, rule: backend-changed, target: StorageClass/moved, change: "658005ae73ab", reason: Planned }
  - { cluster: drivers, rule: protection-lifted, target: StorageClass/prunable, change: "f0c9a242363d", reason: Planned }
  - { cluster: drivers, rule: immutable-field, target: StorageClass/archive, change: "6c57ce244f66", reason: Planned }
  - { cluster: drivers, rule: backend-changed, target: Application/subdir, change: "e5fabdd69818", reason: Planned }
  - { cluster: drivers, rule: provisioner-changed, target: Application/subdir, change: "bcb263f39cc3", reason: Planned }
  - { cluster: drivers, rule: immutable-field, target: StorageClass/subdir, change: "06705ae5c357", reason: Planned }
  - { cluster: drivers, rule: protection-lifted, target: Application/efs, change: "25b8684915b3", reason: Planned }
  - { cluster: edge, rule: kubelet-dir-changed, target: Application/nfs, change: "007c88b30ae7", reason: Planned }
  - { cluster: edge, rule: destination-changed, target: Application/nfs, change: "d36320e50666", reason: Planned }
  - { cluster: edge, rule: wider-rights, target: AppProject/nfs, change: "05af75507557", reason: Planned }
