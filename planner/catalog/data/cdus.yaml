# Coolant distribution units, which stand outside the rows.

- id: coolchip-600
  name: Vertiv CoolChip CDU 600
  vendor: Vertiv
  capacity_kw: 600
  sources:
  - secondary:h200-facility-pack

- id: coolchip-1350
  name: Vertiv CoolChip CDU 1350
  vendor: Vertiv
  capacity_kw: 1350
  sources:
  - secondary:h200-facility-pack

- id: coolchip-2300
  name: Vertiv CoolChip CDU 2300
  vendor: Vertiv
  capacity_kw: 2300
  sources:
  - secondary:h200-facility-pack
