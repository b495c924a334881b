repo:
  url: https://git.example.com/platform/storage.git
entry: main.ts
