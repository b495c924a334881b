distribution: yandex
components:
  disks:
    type: yandex-disk
    storageClasses:
      ssd: { diskType: network-ssd }
  local:
    type: static
    storageClasses:
      local: {}
