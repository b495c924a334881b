argocd:
  destination: { name: edge-a }
components:
  nfs: { type: csi-driver-nfs, version: 4.13.1, server: nas.example.com, share: /export }
