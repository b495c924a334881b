apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: { repoURL: https://git.example.com/platform/storage.git, targetRevision: main, path: argocd/apps }
  destination: { name: in-cluster, namespace: argocd }
  syncPolicy: { automated: { prune: true }, syncOptions: [CreateNamespace=true] }
