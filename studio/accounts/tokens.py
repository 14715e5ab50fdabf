"""API tokens."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token


def api_token(username: str) -> str:
    """The user's token. A new user has no password, and so can use only the API."""
    User._meta.get_field("username").clean(username, None)
    user, _ = User.objects.get_or_create(
        username=username, defaults={"password": make_password(None)}
    )
    return Token.objects.get_or_create(user=user)[0].key
