distribution: k0s
argocd:
  destination: { name: edge-b }
components:
  nfs: { type: csi-driver-nfs, version: 4.13.1, server: nas.example.com, share: /export }
allow:
  - rule: destination-changed
    target: Application/nfs
    change: d36320e50666
    reason: Decision 1 in clusters/edge.yaml.
  - rule: kubelet-dir-changed
    target: Application/nfs
    change: 007c88b30ae7
    reason: Decision 2 in clusters/edge.yaml.
