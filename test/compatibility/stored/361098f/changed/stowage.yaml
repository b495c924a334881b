repo:
  url: https://git.example.com/platform/storage.git
  revision: main
roots: [argocd/root.yaml]
defaults:
  kubernetes: 1.30
allow:
  - rule: cluster-removed
    cluster: retired
    target: Cluster/retired
    change: bf97232090d5
    reason: Decision 1 in stowage.yaml.
  - rule: object-removed
    target: PersistentVolumeClaim/data
    change: 7fccf530c928
    reason: Decision 2 in stowage.yaml.
  - rule: object-removed
    target: PersistentVolumeClaim/data
    change: 59a71538a175
    reason: Decision 3 in stowage.yaml.
  - rule: version-step
    target: Deployment/postgres
    change: ceabec3b04da
    reason: Decision 4 in stowage.yaml.
  - rule: mount-changed
    target: Deployment/redis
    change: c0b8dde0ff24
    reason: Decision 5 in stowage.yaml.
  - rule: immutable-field
    target: PersistentVolumeClaim/thumbnails
    change: 19b0f842ac82
    reason: Decision 6 in stowage.yaml.
