"""The document that users edit."""
