"""A design's price list: exporting a sheet to fill in, importing it, and dropping it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from planner import DesignError, limits
from planner.design.model import PriceList
from planner.errors import refusal
from planner.wording import counted
from studio.projects.access import get_project, signed_in
from studio.projects.drafts import editing
from studio.projects.prices import import_sheet, sheet_of
from studio.workspace.state import open_workspace
from studio.workspace.views.attachments import attachment


@require_safe
def export(request: HttpRequest, **where: Any) -> HttpResponse:
    plan = open_workspace(request, **where).plan
    if plan is None:
        raise Http404
    return attachment(sheet_of(plan), "prices.csv", "text/csv")


@require_POST
def upload(request: HttpRequest, project_id: UUID) -> HttpResponse:
    project, user = get_project(request, project_id), signed_in(request)
    try:
        if (file := request.FILES.get("prices")) is None:
            raise refusal("", "Choose a file first.")
        content = file.read(limits.MAX_PRICE_FILE_BYTES + 1)
        currency = request.POST.get("currency", "").strip()
        prices = import_sheet(project, user, content, file.name or "", currency)
    except DesignError as error:
        messages.error(request, "No price was imported.")
        for problem in error.problems:
            messages.error(request, str(problem))
    else:
        imported = counted(len(prices.quotes), "price")
        messages.success(request, f"Imported {imported} in {prices.currency}.")
    return redirect("draft-tab", project_id, "bill")


@require_POST
def drop(request: HttpRequest, project_id: UUID) -> HttpResponse:
    with editing(get_project(request, project_id), signed_in(request), "Drop prices") as edit:
        edit.draft.sketch["prices"] = PriceList().model_dump(mode="json")
    return redirect("draft-tab", project_id, "bill")
