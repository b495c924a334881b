controller:
  # Indented less than YAML allows, and as Go takes it.
  tolerations: [
    { key: storage, operator: Exists },
  ]
  priorityClassName: "system-\
  cluster-critical"
