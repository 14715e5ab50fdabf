from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from planner import Design, DesignError, parse_design
from planner.summary import Summary
from studio.jobs.keeping import notice, served_queues
from studio.projects.models import Project, Version
from studio.projects.versions import plannable


@extend_schema_field(Design)  # type: ignore[arg-type]  # It takes pydantic models too.
class DesignField(serializers.Field[Design, Any, dict[str, Any], Any]):
    def to_internal_value(self, data: Any) -> Design:
        try:
            return plannable(parse_design(data))
        except DesignError as error:
            raise serializers.ValidationError([str(each) for each in error.problems]) from None

    def to_representation(self, value: Design) -> dict[str, Any]:
        return value.to_document()


@extend_schema_field(Summary)  # type: ignore[arg-type]
class SummaryField(serializers.Field[Summary, Any, dict[str, Any], Any]):
    def to_representation(self, value: Summary) -> dict[str, Any]:
        return value.model_dump(mode="json")


class ProjectSerializer(serializers.ModelSerializer[Project]):
    id = serializers.UUIDField(read_only=True)
    design = DesignField(write_only=True)
    newest_version = serializers.IntegerField(source="newest_number", read_only=True)

    class Meta:
        model = Project
        fields = ["id", "name", "design", "created", "newest_version"]
        read_only_fields = ["created"]


class VersionSerializer(serializers.ModelSerializer[Version]):
    design = DesignField()
    # Declared fields are moved off the class, so this does not hide a serializer's own `parent`.
    parent = serializers.IntegerField(write_only=True, min_value=0)  # type: ignore[assignment]
    author = serializers.CharField(source="author.username", read_only=True)
    state = serializers.ChoiceField(
        ["queued", "running", "done", "failed"], source="job.state", read_only=True
    )
    error = serializers.CharField(source="job.error", read_only=True)
    notice = serializers.SerializerMethodField()
    summary = SummaryField(read_only=True, allow_null=True)

    class Meta:
        model = Version
        fields = [
            *("number", "message", "author", "created", "parent"),
            *("design", "state", "error", "notice", "summary"),
        ]
        read_only_fields = ["number", "created"]

    def get_notice(self, version: Version) -> str:
        """Why its job is held up, if it is."""
        return notice(version.job, self._served_queues)

    @cached_property
    def _served_queues(self) -> set[str]:
        return served_queues()
