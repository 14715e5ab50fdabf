from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from studio.accounts.models import SetupLink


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
        login(request, form.save())
    return redirect("new-project")


def _link_is_spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/setup_spent.html", status=404)
