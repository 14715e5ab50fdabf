from typing import Any

from django.db import migrations


def make_members(apps: Any, schema_editor: Any) -> None:
    for project in apps.get_model("projects", "Project").objects.all():
        project.memberships.create(user_id=project.owner_id, role="owner")


class Migration(migrations.Migration):
    dependencies = [("projects", "0004_members")]

    operations = [migrations.RunPython(make_members, migrations.RunPython.noop)]
