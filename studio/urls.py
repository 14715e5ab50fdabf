from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz),
    path("api/schema/", SpectacularAPIView.as_view()),
    path("api/v1/", include("studio.api.urls")),
    path("", include("studio.accounts.urls")),
    path("", include("studio.workspace.urls")),
]
