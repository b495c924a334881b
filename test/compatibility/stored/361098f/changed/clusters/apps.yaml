x-app: &app
  type: helm
  version: 1.0.0
  namespace: default
  source: { repo: https://charts.example.com, chart: app }
components:
  upgraded: { <<: *app, version: 1.1.0, project: { clusterResources: [{ group: "*", kind: "*" }] }, values: { stateful: true } }
  renamed: { <<: *app, releaseName: other }
  moved: { <<: *app, namespace: kube-public }
  cascading: { <<: *app, sync: { cascade: true } }
allow:
  - rule: driver-removed
    target: Application/removed
    change: c641eb63c370
    reason: Decision 1 in clusters/apps.yaml.
  - rule: backend-changed
    target: Deployment/web
    change: 5bf58e335b7c
    reason: Decision 2 in clusters/apps.yaml.
  - rule: immutable-field
    target: Deployment/web
    change: 42039f8ed1a7
    reason: Decision 3 in clusters/apps.yaml.
  - rule: object-removed
    target: PersistentVolumeClaim/dropped
    change: 7bb74d5806ad
    reason: Decision 4 in clusters/apps.yaml.
  - rule: object-removed
    target: StatefulSet/db
    change: 8ce4c30f73fb
    reason: Decision 5 in clusters/apps.yaml.
  - rule: protection-lifted
    target: PersistentVolume/share
    change: f7a833c18c20
    reason: Decision 6 in clusters/apps.yaml.
  - rule: protection-lifted
    target: PersistentVolumeClaim/data
    change: 8d56a7c0bbc5
    reason: Decision 7 in clusters/apps.yaml.
  - rule: release-renamed
    target: Application/renamed
    change: fb8d8a1f62ee
    reason: Decision 8 in clusters/apps.yaml.
  - rule: destination-changed
    target: Application/moved
    change: 5120e062d659
    reason: Decision 9 in clusters/apps.yaml.
  - rule: protection-lifted
    target: Application/cascading
    change: 98fa0d033385
    reason: Decision 10 in clusters/apps.yaml.
