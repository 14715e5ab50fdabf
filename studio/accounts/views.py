import hashlib
from typing import cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from rest_framework.authtoken.models import Token

from studio.accounts.models import SetupLink
from studio.accounts.tokens import api_token

_S_BETWEEN_EMAILS = 300


@login_not_required
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    link = SetupLink.matching(secret)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not link.exists():
        return _link_is_spent(request)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with transaction.atomic():
        # Of two requests at once, only the one that deletes the link makes an account.
        if not link.delete()[0]:
            return _link_is_spent(request)
        sign_in_as(request, form.save())
    return redirect("new-project")


def _link_is_spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/setup_spent.html", status=404)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_UP:
        raise Http404
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/sign_up.html", {"form": form})
    sign_in_as(request, form.save())
    return redirect("new-project")


def sign_in_as(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


class _EmailForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["email"]


def account(request: HttpRequest) -> HttpResponse:
    form = _EmailForm(request.POST or None, instance=cast(User, request.user))
    if not form.is_valid():
        return _account_page(request, form=form)
    form.save()
    messages.success(request, "Saved.")
    return redirect("account")


@require_POST
@never_cache
def token(request: HttpRequest) -> HttpResponse:
    """The old one stops working in either case."""
    user = cast(User, request.user)
    Token.objects.filter(user=user).delete()
    if "make" not in request.POST:
        messages.success(request, "Your token is revoked.")
        return redirect("account")
    return _account_page(
        request, form=_EmailForm(instance=user), new_token=api_token(user.username)
    )


def _account_page(request: HttpRequest, **context: object) -> HttpResponse:
    token = Token.objects.filter(user=cast(User, request.user)).first()
    return render(request, "accounts/account.html", {"token": token, **context})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    success_message = "Your password is changed."


class AskForReset(PasswordResetView):
    template_name = "accounts/ask_for_reset.html"
    email_template_name = "accounts/reset_email.txt"
    subject_template_name = "accounts/reset_subject.txt"

    def can_send_email(self) -> bool:
        return bool(settings.CAN_SEND_EMAIL)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        """The answer is the same whether or not there is such an account."""
        digest = hashlib.sha256(form.cleaned_data["email"].lower().encode()).hexdigest()
        if self.can_send_email() and cache.add(f"reset-{digest}", True, _S_BETWEEN_EMAILS):
            super().form_valid(form)
        messages.success(self.request, "If an account has that address, a link is on its way.")
        return redirect("sign-in")

    def get_success_url(self) -> str:
        return reverse("sign-in")
