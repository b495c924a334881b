repo:
  url: https://git.example.com/platform/storage.git
  revision: main
defaults:
  kubernetes: 1.30
