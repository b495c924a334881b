repo:
  url: https://git.example.com/platform/storage.git
  revision: main
roots: [argocd/root.yaml]
defaults:
  kubernetes: 1.30
