distribution: k0s
argocd:
  destination: { name: edge-b }
components:
  nfs: { type: csi-driver-nfs, version: 4.13.1, server: nas.example.com, share: /export }
