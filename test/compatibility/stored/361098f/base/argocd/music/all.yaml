---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec: { storageClassName: host, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: covers }
spec: { storageClassName: host, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
