---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: thumbnails }
spec: { storageClassName: host, accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
