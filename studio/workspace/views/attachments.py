"""Files that are made on request."""

from django.http import HttpResponse


def attachment(content: bytes | str, name: str, media_type: str) -> HttpResponse:
    """`name` is one of ours, never a user's text."""
    return HttpResponse(
        content, media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
