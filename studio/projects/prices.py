"""Price sheets, for the pages and the API alike."""

from django.contrib.auth.models import User

from planner import Plan, views
from planner.design.model import PriceList
from planner.exports.csv import to_csv
from planner.price_import import read_price_list
from studio.projects.drafts import draft_for, editing
from studio.projects.models import Project
from studio.projects.sketch import catalog_of


def sheet_of(plan: Plan) -> bytes:
    return to_csv(views.price_list(plan))


def import_sheet(
    project: Project, user: User, content: bytes, name: str, currency: str = ""
) -> PriceList:
    """Replaces the prices of the user's draft. Raises DesignError, and then changes nothing."""
    prices = read_price_list(content, name, catalog_of(draft_for(project, user).sketch), currency)
    with editing(project, user, "Import prices") as edit:
        edit.draft.sketch["prices"] = prices.model_dump(mode="json", exclude_none=True)
    return prices
