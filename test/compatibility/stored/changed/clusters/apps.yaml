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
