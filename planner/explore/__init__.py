"""The search for the best network for a workload.

`space` lists the fabrics and prunes them by arithmetic. `rounds` says which options to try next,
`trying` plans and simulates one, and `trade_offs` reads the outcomes. Each passes plain records to
the next, so any process can take any step.
"""
