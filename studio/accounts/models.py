import hashlib
import secrets

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.db import models


def anyone_can_sign_in() -> bool:
    """Users made for an API token have no password, and do not count."""
    return User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


class SetupLink(models.Model):
    """The one-time link that makes the first account. Only a hash of its secret is kept."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "Link to set up the first account"

    @classmethod
    def issue(cls) -> str | None:
        """Replace any earlier link. There is none once somebody can sign in."""
        cls.objects.all().delete()
        if anyone_can_sign_in():
            return None
        secret = secrets.token_urlsafe(32)
        cls.objects.create(digest=_digest(secret))
        return secret

    @classmethod
    def matching(cls, secret: str) -> "models.QuerySet[SetupLink]":
        if anyone_can_sign_in():
            return cls.objects.none()
        return cls.objects.filter(digest=_digest(secret))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
