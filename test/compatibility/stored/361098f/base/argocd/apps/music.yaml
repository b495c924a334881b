apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: music
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: { repoURL: https://git.example.com/platform/storage.git, targetRevision: main, path: argocd/music }
  destination: { name: in-cluster, namespace: music }
  syncPolicy: { automated: { prune: true }, syncOptions: [CreateNamespace=true] }
