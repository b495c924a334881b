---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec: { storageClassName: host, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: thumbnails }
spec: { storageClassName: host, accessModes: [ReadWriteOnce], resources: { requests: { storage: 5Gi } } }
