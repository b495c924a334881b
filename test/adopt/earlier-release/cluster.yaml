components:
  nfs:
    type: csi-driver-nfs
    version: 4.13.1
    namespace: csi
    server: nas
    share: /a
    snapshots: true
    storageClasses: { a: {}, b: { recreate: true } }
