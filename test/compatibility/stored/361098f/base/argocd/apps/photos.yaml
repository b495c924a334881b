apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: photos
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: { repoURL: https://git.example.com/platform/storage.git, targetRevision: main, path: argocd/photos }
  destination: { name: in-cluster, namespace: photos }
  syncPolicy: { automated: { prune: true }, syncOptions: [CreateNamespace=true] }
