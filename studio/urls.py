from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from studio import health

handler500 = health.server_error

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("api/schema/", SpectacularAPIView.as_view()),
    path("api/v1/", include("studio.api.urls")),
    path("", include("studio.accounts.urls")),
    path("", include("studio.workspace.urls")),
]
