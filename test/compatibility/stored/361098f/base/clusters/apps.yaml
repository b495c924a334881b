x-app: &app
  type: helm
  version: 1.0.0
  namespace: default
  source: { repo: https://charts.example.com, chart: app }
components:
  upgraded: { <<: *app, project: { clusterResources: [{ group: "*", kind: "*" }] }, values: { stateful: true } }
  renamed: *app
  moved: *app
  cascading: *app
  removed: { <<: *app, sync: { cascade: true } }
