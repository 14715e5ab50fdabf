# Fibre between two modules. Parallel cords are Type B and unpinned.

- id: nv-mm-mpo12
  name: NVIDIA multimode cord, MPO-12/APC
  vendor: NVIDIA
  part_number: MFP7E10-Nxxx
  fibre: multimode
  head: MPO-12/APC
  tail: MPO-12/APC
  lengths_m: [3, 5, 7, 10, 15, 20, 30, 50]
  sources:
  - secondary:h200-network-pack
  - secondary:polarity-reference

- id: nv-mm-splitter
  name: NVIDIA multimode splitter, MPO-12/APC to 2 x MPO-12/APC
  vendor: NVIDIA
  part_number: MFP7E20-Nxxx
  fibre: multimode
  head: MPO-12/APC
  tail: MPO-12/APC
  legs: 2
  lengths_m: [3, 5, 7, 10, 15, 20, 30, 50]
  sources:
  - secondary:h200-network-pack
  - https://docs.nvidia.com/networking/display/MMA4Z00NS400T/Connectivity+Scenarios
  estimated: [lengths_m]

- id: nv-sm-mpo12
  name: NVIDIA single-mode cord, MPO-12/APC
  vendor: NVIDIA
  part_number: MFP7E30-Nxxx
  fibre: single-mode
  head: MPO-12/APC
  tail: MPO-12/APC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150]
  sources:
  - secondary:linkx-index
  - https://docs.nvidia.com/networking/display/mms4x00ns400/overview
  - https://docs.nvidia.com/networking/display/800g200gpam4list
  estimated: [lengths_m]

- id: nv-sm-splitter
  name: NVIDIA single-mode splitter, MPO-12/APC to 2 x MPO-12/APC
  vendor: NVIDIA
  part_number: MFP7E40-Nxxx
  fibre: single-mode
  head: MPO-12/APC
  tail: MPO-12/APC
  legs: 2
  lengths_m: [3, 5, 7, 10, 15, 20, 30, 50]
  sources:
  - secondary:linkx-index
  - https://docs.nvidia.com/networking/display/mms4x00ns400/overview
  - https://docs.nvidia.com/networking/display/800g200gpam4list

- id: gen-sm-mpo12-4xlc
  name: Single-mode splitter, MPO-12/APC to 4 x LC-duplex/UPC (generic)
  fibre: single-mode
  head: MPO-12/APC
  tail: LC-duplex/UPC
  legs: 4
  lengths_m: [1, 2, 3, 5, 10, 20, 50]
  sources:
  - secondary:polarity-reference
  estimated: [all]

- id: gen-sm-lc
  name: Single-mode cord, LC-duplex/UPC (generic)
  fibre: single-mode
  head: LC-duplex/UPC
  tail: LC-duplex/UPC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100]
  estimated: [all]

- id: gen-mm-mpo16
  name: Multimode cord, MPO-16/APC (generic)
  fibre: multimode
  head: MPO-16/APC
  tail: MPO-16/APC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100]
  sources:
  - secondary:polarity-reference
  estimated: [all]

- id: gen-sm-mpo16
  name: Single-mode cord, MPO-16/APC (generic)
  fibre: single-mode
  head: MPO-16/APC
  tail: MPO-16/APC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100]
  sources:
  - secondary:polarity-reference
  estimated: [all]

- id: gen-mm-mpo12-upc
  name: Multimode cord, MPO-12/UPC (generic)
  fibre: multimode
  head: MPO-12/UPC
  tail: MPO-12/UPC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100]
  sources:
  - secondary:polarity-reference
  - secondary:linkx-index
  estimated: [all]

- id: gen-mm-lc
  name: Multimode cord, LC-duplex/UPC (generic)
  fibre: multimode
  head: LC-duplex/UPC
  tail: LC-duplex/UPC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100]
  estimated: [all]

- id: gen-sm-mpo12-long
  name: Single-mode cord, MPO-12/APC, made to length (generic)
  fibre: single-mode
  head: MPO-12/APC
  tail: MPO-12/APC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 250, 300, 350, 400, 450, 500]
  estimated: [all]

- id: gen-sm-lc-long
  name: Single-mode cord, LC-duplex/UPC, made to length (generic)
  fibre: single-mode
  head: LC-duplex/UPC
  tail: LC-duplex/UPC
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 250, 300, 350, 400, 450, 500, 750,
    1000, 1500, 2000]
  estimated: [all]

- id: gen-mm-mpo16-2xmpo12
  name: Multimode splitter, MPO-16/APC to 2 x MPO-12/UPC (generic)
  fibre: multimode
  head: MPO-16/APC
  tail: MPO-12/UPC
  legs: 2
  lengths_m: [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100]
  estimated: [all]
