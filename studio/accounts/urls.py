from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from studio.accounts import views
from studio.accounts.models import anyone_can_sign_in

_sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html", extra_context={"has_accounts": anyone_can_sign_in}
)

urlpatterns = [
    path("setup/<slug:secret>/", views.setup, name="setup"),
    path("sign-in/", _sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
