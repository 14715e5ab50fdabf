from typing import Any

from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from studio.jobs.sending import TooManyJobsError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyJobsError):
        return Response({"detail": str(error)}, status.HTTP_429_TOO_MANY_REQUESTS)
    return exception_handler(error, context)
