"""Share links, comments and approvals."""
