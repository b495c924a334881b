# Valid objects, as people write them. The tests mistype them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: photo-web
  labels: { app.kubernetes.io/name: photo-web, tier: front-end }
  annotations: { example.com/owner: media team, example.com/revision: '7' }
spec:
  replicas: 2
  revisionHistoryLimit: 3
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchLabels: { app: photo-web } }
  template:
    metadata:
      labels: { app: photo-web, version: '2' }
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '9090' }
    spec:
      serviceAccountName: photo-web
      imagePullSecrets: [{ name: pull-key }]
      securityContext:
        {
          runAsUser: 1000,
          fsGroup: 1000,
          fsGroupChangePolicy: OnRootMismatch,
          seccompProfile: { type: RuntimeDefault },
        }
      initContainers:
        - name: fix-owner
          image: example.com/shell:1.36
          command: [chown, -R, '1000', /data]
          volumeMounts: [{ name: data, mountPath: /data }]
      containers:
        - name: web
          image: example.com/photo-web:2.4.1
          imagePullPolicy: IfNotPresent
          args: [--port, '8080']
          ports: [{ name: http, containerPort: 8080, protocol: TCP }, { name: metrics, containerPort: 9090 }]
          env:
            - { name: LOG_LEVEL, value: info }
            - { name: WORKERS, value: '4' }
            - { name: DB_PASSWORD, valueFrom: { secretKeyRef: { name: photo-db, key: password } } }
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
          envFrom: [{ configMapRef: { name: photo-settings } }]
          resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { cpu: 1, memory: 1Gi } }
          readinessProbe:
            { httpGet: { path: /ready, port: http, scheme: HTTP }, periodSeconds: 5, successThreshold: 2 }
          livenessProbe: { tcpSocket: { port: 8080 }, initialDelaySeconds: 30 }
          securityContext:
            { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: data, mountPath: /data, subPath: library }
            - { name: settings, mountPath: /etc/photo, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: photo-data } }
        - { name: settings, configMap: { name: photo-settings, items: [{ key: app.toml, path: app.toml }] } }
        - { name: scratch, emptyDir: { medium: Memory, sizeLimit: 64Mi } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: photo-db }
spec:
  serviceName: photo-db
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 0 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Retain }
  selector: { matchLabels: { app: photo-db } }
  template:
    metadata: { labels: { app: photo-db } }
    spec:
      terminationGracePeriodSeconds: 60
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: { matchExpressions: [{ key: app, operator: In, values: [photo-db] }] }
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway }
      containers:
        - name: db
          image: example.com/db:16.3
          ports: [{ name: sql, containerPort: 5432 }]
          envFrom: [{ secretRef: { name: photo-db } }]
          startupProbe: { exec: { command: [is-ready] }, failureThreshold: 30 }
          lifecycle: { preStop: { exec: { command: [stop, --fast] } } }
          resources: { requests: { memory: 2Gi }, limits: { memory: 2Gi } }
          volumeMounts: [{ name: db-files, mountPath: /var/lib/db }, { name: tls, mountPath: /tls }]
      volumes: [{ name: tls, secret: { secretName: photo-tls, defaultMode: 256 } }]
  volumeClaimTemplates:
    - metadata: { name: db-files }
      spec:
        {
          accessModes: [ReadWriteOnce],
          storageClassName: fast-ssd,
          resources: { requests: { storage: 50Gi } },
        }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: disk-agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 1 } }
  selector: { matchLabels: { app: disk-agent } }
  template:
    metadata: { labels: { app: disk-agent } }
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      nodeSelector: { kubernetes.io/os: linux, example.com/disks: 'true' }
      tolerations:
        - { operator: Exists, effect: NoSchedule }
        - { key: dedicated, operator: Equal, value: storage, effect: NoExecute, tolerationSeconds: 300 }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: example.com/virtual, operator: DoesNotExist }] }]
      containers:
        - name: agent
          image: example.com/disk-agent:0.9.0
          securityContext: { privileged: true }
          ports: [{ name: health, containerPort: 9808, hostPort: 9808 }]
          env: [{ name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }]
          volumeMounts:
            - { name: pods, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional }
            - { name: identity, mountPath: /identity }
      volumes:
        - { name: pods, hostPath: { path: /var/lib/kubelet, type: Directory } }
        - name: identity
          projected:
            sources:
              [
                { serviceAccountToken: { path: token, expirationSeconds: 3600 } },
                { configMap: { name: root-ca } },
              ]
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: photo-backup }
spec:
  schedule: 30 2 * * 1-5
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 3
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: backup
              image: example.com/backup:3.1
              command: [sh, -c, backup /data /share]
              volumeMounts:
                [{ name: data, mountPath: /data, readOnly: true }, { name: share, mountPath: /share }]
          volumes:
            - { name: data, persistentVolumeClaim: { claimName: photo-data, readOnly: true } }
            - { name: share, nfs: { server: nas.example.com, path: /export/backups } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: photo-import }
spec:
  ttlSecondsAfterFinished: 600
  activeDeadlineSeconds: 3600
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: import
          image: example.com/import:1.0
          resources: { limits: { example.com/gpu: 1, ephemeral-storage: 2Gi } }
          volumeMounts: [{ name: work, mountPath: /work }]
      volumes:
        - name: work
          ephemeral:
            volumeClaimTemplate:
              spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 5Gi } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: photo-data, labels: { backup: daily } }
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  storageClassName: fast-ssd
  resources: { requests: { storage: 20Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: photo-restored }
spec:
  accessModes: [ReadWriteMany, ReadOnlyMany]
  dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: last-night }
  resources: { requests: { storage: 500Mi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: photo-share }
spec:
  capacity: { storage: 1Ti }
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Retain
  mountOptions: [hard, nfsvers=4.1]
  claimRef: { namespace: photos, name: photo-share }
  csi:
    {
      driver: nfs.csi.k8s.io,
      volumeHandle: photo-share,
      volumeAttributes: { server: nas.example.com, share: /photos },
    }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: local-disk }
spec:
  capacity: { storage: 100Gi }
  accessModes: [ReadWriteOnce]
  storageClassName: local-disks
  local: { path: /mnt/disk1 }
  nodeAffinity:
    required:
      nodeSelectorTerms:
        [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-1] }] }]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast-ssd, annotations: { storageclass.kubernetes.io/is-default-class: 'false' } }
provisioner: disk.example.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: { replicas: '3', encrypted: 'true' }
---
apiVersion: v1
kind: Service
metadata: { name: photo-web }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  selector: { app: photo-web }
  ports:
    [
      { name: http, port: 80, targetPort: http, protocol: TCP },
      { name: metrics, port: 9090, targetPort: 9090 },
    ]
---
apiVersion: v1
kind: Service
metadata: { name: photo-db }
spec: { clusterIP: None, selector: { app: photo-db }, ports: [{ port: 5432 }] }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: photo-web }
spec:
  ingressClassName: public
  tls: [{ hosts: [photos.example.com], secretName: photo-tls }]
  rules:
    - host: photos.example.com
      http:
        {
          paths:
            [
              {
                path: /app,
                pathType: Prefix,
                backend: { service: { name: photo-web, port: { number: 80 } } },
              },
            ],
        }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: photo-settings }
data: { app.toml: 'title = "Photos"', MAX_UPLOADS: '20', PUBLIC: 'false' }
---
apiVersion: v1
kind: Secret
metadata: { name: photo-tls }
type: kubernetes.io/tls
data: { tls.crt: bm90IGEgY2VydGlmaWNhdGU=, tls.key: bm90IGEga2V5 }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: disk-agent }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: disk-agent }
subjects: [{ kind: ServiceAccount, name: disk-agent, namespace: storage }]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: photos, finalizers: [resources-finalizer.argocd.argoproj.io] }
spec:
  project: media
  destination: { name: in-cluster, namespace: photos }
  source:
    repoURL: https://charts.example.com
    chart: photos
    targetRevision: '2'
    helm:
      {
        valueFiles: [values-large.yaml],
        parameters: [{ name: replicas, value: '2' }],
        valuesObject: { debug: true },
      }
  ignoreDifferences: [{ group: apps, kind: Deployment, jsonPointers: [/spec/replicas] }]
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true]
    retry: { limit: 5, backoff: { duration: 10s, factor: 2 } }
