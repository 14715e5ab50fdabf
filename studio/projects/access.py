"""Every project is loaded through here, so one that the user may not see is simply not found."""

from typing import cast
from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from studio.projects.models import Project, Version


def signed_in(request: HttpRequest) -> User:
    """The middleware, or the API's permission class, has turned everyone else away."""
    return cast(User, request.user)


def get_project(request: HttpRequest, project_id: UUID) -> Project:
    return get_object_or_404(Project.visible_to(signed_in(request)), pk=project_id)


def get_version(request: HttpRequest, project_id: UUID, number: int) -> Version:
    versions = get_project(request, project_id).versions.select_related("job", "plan", "author")
    return get_object_or_404(versions, number=number)
