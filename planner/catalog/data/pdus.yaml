# One PDU for each circuit that feeds a rack.

- id: gen-pdu
  name: Vertical metered PDU (generic)
  estimated: [all]
