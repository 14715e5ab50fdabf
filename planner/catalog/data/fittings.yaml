# Panels, and the cassettes that end a trunk.

- id: gen-panel-mpo
  name: 1U panel, 72 MPO adapters (generic)
  estimated: [all]

- id: gen-panel-mmc
  name: 1U panel, 216 MMC-16 adapters (generic)
  estimated: [all]

- id: gen-panel-cassette
  name: 1U cassette enclosure (generic)
  estimated: [all]

- id: gen-panel-handoff
  name: 1U panel for links to the outside (generic)
  estimated: [all]

- id: gen-mm-cassette-lc
  name: Multimode cassette, 3 x MPO-12 to 12 x LC duplex, low loss (generic)
  estimated: [all]

- id: gen-sm-cassette-lc
  name: Single-mode cassette, 3 x MPO-12 to 12 x LC duplex, low loss (generic)
  estimated: [all]
