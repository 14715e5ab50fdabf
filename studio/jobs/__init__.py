"""Work done by Celery. The job row, not the broker, is the record of it."""
