from django.conf import settings
from django.contrib.auth.models import User

from studio.accounts.models import SetupLink
from studio.accounts.tokens import api_token

ACCOUNT = {"username": "architect", "password1": "eight rails", "password2": "eight rails"}


def test_the_link_makes_one_account_and_signs_it_in(client):
    url = f"/setup/{SetupLink.issue()}/"
    assert client.post(url, ACCOUNT, follow=True).context["user"].username == "architect"
    assert client.post(url, ACCOUNT | {"username": "second"}).status_code == 404
    assert User.objects.count() == 1
    assert SetupLink.issue() is None


def test_a_weak_password_does_not_spend_the_link(client):
    url = f"/setup/{SetupLink.issue()}/"
    weak = client.post(url, ACCOUNT | {"password1": "password", "password2": "password"})
    assert "too common" in weak.text
    assert client.post(url, ACCOUNT).status_code == 302


def test_only_the_newest_link_works(client):
    older, newer = SetupLink.issue(), SetupLink.issue()
    statuses = [client.get(f"/setup/{secret}/").status_code for secret in ("guess", older, newer)]
    assert statuses == [404, 404, 200]


def test_an_api_user_has_no_password_and_leaves_setup_open():
    assert api_token("robot") == api_token("robot")
    assert not User.objects.get().has_usable_password()
    assert SetupLink.issue()


def test_signing_in_and_out(client, owner):
    client.post("/sign-in/", {"username": "owner", "password": "owner's password"})
    assert client.get("/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/").url == "/sign-in/?next=/"


def test_the_secret_key_is_this_installations_own_and_private():
    path = settings.DATA_FOLDER / "secret-key"
    assert path.read_text() == settings.SECRET_KEY
    assert path.stat().st_mode & 0o077 == 0
