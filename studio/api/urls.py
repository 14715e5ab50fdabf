from django.urls import URLPattern, URLResolver, include, path

from studio.api import exploring, handing_over, readings, reviewing, views

_version = [
    path("", views.VersionDetail.as_view()),
    path("files/<str:name>", views.VersionFile.as_view()),
    path("restore/", views.VersionRestore.as_view()),
    path("plan-again/", views.VersionRetry.as_view()),
    path("fork/", views.VersionFork.as_view()),
    path("comparison/", views.VersionComparison.as_view()),
    path("comparison/<str:name>", views.ComparisonFile.as_view()),
    path("simulations/", views.Simulations.as_view()),
    path("exploration/", exploring.ExplorationDetail.as_view()),
    path("hand-over/", handing_over.HandOverDetail.as_view()),
    path("hand-over/<slug:key>.zip", handing_over.HandOverZip.as_view()),
    path("readings/", readings.SnapshotList.as_view()),
    path("readings/<int:key>/", readings.SnapshotDetail.as_view()),
    path("as-built/", readings.AsBuilt.as_view()),
    path("threads/", reviewing.ThreadList.as_view()),
    path("reviews/", reviewing.ReviewList.as_view()),
]
_project: list[URLPattern | URLResolver] = [
    path("", views.ProjectDetail.as_view()),
    path("draft/", views.DraftDetail.as_view()),
    path("versions/", views.VersionList.as_view()),
    path("versions/<int:number>/", include(_version)),
    path("members/", reviewing.MemberList.as_view()),
    path("members/<int:key>/", reviewing.MemberDetail.as_view()),
    path("invitations/", reviewing.InvitationList.as_view()),
    path("invitations/<int:key>/", reviewing.InvitationDetail.as_view()),
    path("links/", reviewing.LinkList.as_view()),
    path("links/<int:key>/", reviewing.LinkDetail.as_view()),
    path("threads/<int:key>/", reviewing.ThreadDetail.as_view()),
    path("threads/<int:key>/comments/", reviewing.CommentList.as_view()),
    path("activity/", reviewing.EventList.as_view()),
]

urlpatterns = [
    path("catalog/", views.Catalog.as_view()),
    path("starters/", views.Starters.as_view()),
    path("invitations/<slug:secret>/", reviewing.Joining.as_view()),
    path("projects/", views.ProjectList.as_view()),
    path("projects/<uuid:project_id>/", include(_project)),
    # Without this, a POST that lacks its final slash would be redirected, and arrive as a GET.
    path("<path:route>", views.NoSuchRoute.as_view()),
]
