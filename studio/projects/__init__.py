"""Projects, their versions and drafts, and the plans made from them."""
