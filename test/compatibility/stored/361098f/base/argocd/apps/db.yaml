apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: db
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: { repoURL: https://git.example.com/platform/storage.git, targetRevision: main, path: argocd/db }
  destination: { name: in-cluster, namespace: db }
  syncPolicy: { automated: { prune: true }, syncOptions: [CreateNamespace=true] }
