"""Files that are made on request."""

from django.http import HttpResponse
from django.utils.text import slugify

from planner import Design
from studio.projects.models import Version


def file_name(design: Design, version: Version | None, name: str) -> str:
    """So that two versions' files are told apart once sent on. With no version, it is a draft's."""
    edition = f"v{version.number}" if version else "draft"
    return "-".join(filter(None, [slugify(design.name), edition, name]))


def attachment(content: bytes | str, name: str, media_type: str) -> HttpResponse:
    """`name` is one of ours or a slug, never a user's own text."""
    return HttpResponse(
        content, media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
