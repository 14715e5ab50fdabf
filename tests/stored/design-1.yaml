format: 1
name: Stored hall
site: {rack_power_kw: 44, cooling: air, feeds: 3}
pools:
  - {name: gpu, role: training, platform: dgx-h100, count: 4, full_count: 8, position: [0, 0]}
  - {name: Files, id: store, role: storage, platform: storage-node, count: 2}
networks:
  - {name: backend, role: backend, pools: [gpu], switch: our-leaf, pack_rails: true, queue_pairs: 2}
  - {name: frontend, role: frontend, pools: [gpu, Files], switch: sn5600, oversubscription: "2:1"}
workloads:
  - {name: sync, kind: all-reduce, pool: gpu, bytes: 8e9, placement: scattered}
  - {name: step, kind: training, pool: gpu, model: moe, what_if: slow-gpu}
  - {name: save, kind: checkpoint, pool: gpu, storage_pool: Files, bytes: 1e12}
parts:
  - {id: our-leaf, like: sn5600, buffer_mb: 200}
prices:
  quotes:
    - {part: our-leaf, price: 31000.50}
