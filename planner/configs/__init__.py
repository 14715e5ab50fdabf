"""Addresses, tenants, and one vendor-neutral model of each switch and host to write out."""
