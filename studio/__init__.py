"""The web studio: people, storage, jobs and pages. Importing it does not start Django."""
