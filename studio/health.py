"""What a load balancer asks, and what a user is told when a request fails."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from kombu.exceptions import OperationalError

from studio.celery import app
from studio.jobs.models import DATABASE_IS_AWAY

_AWAY = "The database cannot be reached. What was saved is safe; try again in a moment."
_FAULT = "Railwright hit a fault, which its log records. Saved versions are unchanged."


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
def readyz(request: HttpRequest) -> JsonResponse:
    answers = {"database": True, "broker": True}
    try:
        connection.ensure_connection()
    except DATABASE_IS_AWAY:
        answers["database"] = False
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        answers["broker"] = False
    return JsonResponse(answers, status=200 if all(answers.values()) else 503)


def server_error(request: HttpRequest) -> HttpResponse:
    """It is drawn with no session or user, as those need the database."""
    is_away = isinstance(sys.exception(), DATABASE_IS_AWAY)
    message, status = (_AWAY, 503) if is_away else (_FAULT, 500)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(render_to_string("500.html", {"message": message}), status=status)
