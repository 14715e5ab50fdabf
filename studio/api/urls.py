from django.urls import path

from studio.api import views

_VERSIONS = "projects/<uuid:project_id>/versions/"

urlpatterns = [
    path("projects/", views.ProjectList.as_view()),
    path("projects/<uuid:project_id>/", views.ProjectDetail.as_view()),
    path(_VERSIONS, views.VersionList.as_view()),
    path(f"{_VERSIONS}<int:number>/", views.VersionDetail.as_view()),
    path(f"{_VERSIONS}<int:number>/files/<str:name>", views.VersionFile.as_view()),
    # Without this, a POST that lacks its final slash would be redirected, and arrive as a GET.
    path("<path:route>", views.NoSuchRoute.as_view()),
]
