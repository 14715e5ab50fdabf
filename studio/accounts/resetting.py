"""The link by which someone who cannot sign in sets a new password."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode


def reset_link(user: User) -> str:
    """It works until it is used or expires. Without RAILWRIGHT_URL it is only a path."""
    arguments = [
        urlsafe_base64_encode(force_bytes(user.pk)),
        default_token_generator.make_token(user),
    ]
    return f"{settings.PUBLIC_URL}{reverse('reset', args=arguments)}"
