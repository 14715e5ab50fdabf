# The rack that servers and switches are planned into.

- id: gen-rack-48u
  name: 48U rack, 600 mm wide (generic)
  height_u: 48
  width_m: 0.6
  load_kg: 1364
  sources:
  - secondary:h200-facility-pack
  estimated: [all]
  notes:
  - The load is the standing rating of an APC AR3307.
