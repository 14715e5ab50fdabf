from django.urls import URLPattern, include, path

from studio.workspace.views import edits, jobs, pages, parts, prices, projects, sketching, versions


def _workspace(name: str) -> list[URLPattern]:
    """The pages and actions that a draft and a saved version both have."""
    return [
        path("", pages.first_tab, name=name),
        path("design.yaml", versions.design_file),
        path("prices.csv", prices.export),
        path("run/", jobs.run),
        path("cancel/", jobs.cancel),
        path("plan-again/", jobs.plan_again),
        path("<slug:tab>/", pages.tab_page, name=f"{name}-tab"),
    ]


_draft = [
    path("change/", edits.change),
    path("undo/", edits.undo),
    path("redo/", edits.undo, {"redo": True}),
    path("fix/", edits.fix),
    path("move-rack/", edits.move_rack),
    path("reset-racks/", edits.reset_racks),
    path("add/", sketching.add),
    path("move/", sketching.move),
    path("tidy/", sketching.tidy),
    path("duplicate/", sketching.duplicate),
    path("remove/", sketching.remove),
    path("connect/", sketching.connect),
    path("obstacles/", sketching.obstacles),
    path("save-part/", parts.save_part),
    path("drop-part/", parts.drop_part),
    path("set-price/", parts.set_price),
    path("copy-parts/", parts.copy_parts),
    path("upload/", edits.upload),
    path("apply-text/", edits.apply_text),
    path("discard-text/", edits.discard_text),
    path("import-prices/", prices.upload),
    path("drop-prices/", prices.drop),
    path("mark-installed/", versions.mark_installed, name="mark-installed"),
    path("save/", versions.save),
    *_workspace("draft"),
]
_version = [
    path("reopen/", versions.reopen, name="reopen"),
    path("files/<str:name>", versions.download, name="download"),
    *_workspace("version"),
]

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("catalog/", parts.shipped_catalog, name="catalog"),
    path("new/", projects.new_project, name="new-project"),
    path("new/brief/", projects.from_brief, name="from-brief"),
    path("new/empty/", projects.from_nothing, name="from-nothing"),
    path("new/file/", projects.from_file, name="from-file"),
    path("new/starter/<slug:key>/", projects.from_starter, name="from-starter"),
    path("projects/<uuid:project_id>/draft/", include(_draft)),
    path("projects/<uuid:project_id>/archive/", projects.archive, name="archive"),
    path("projects/<uuid:project_id>/progress/", jobs.progress, name="progress"),
    path("projects/<uuid:project_id>/versions/", versions.history, name="history"),
    path("projects/<uuid:project_id>/versions/<int:number>/", include(_version)),
]
