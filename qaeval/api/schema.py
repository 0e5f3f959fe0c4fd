"""How routes appear in the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from qaeval.api.fields import Input

_LABEL = {"type": "boolean", "description": "A program gave this study's answers. They say nothing about people."}
_IF_MATCH = OpenApiParameter(
    "If-Match", str, "header", description="The ETag of an earlier reply. If that is out of date, the status is 412."
)


class Schema(AutoSchema):
    def resolve_serializer(self, serializer: Any, *args: Any, **kwargs: Any) -> Any:
        component = super().resolve_serializer(serializer, *args, **kwargs)
        if component.schema and issubclass(serializer if isinstance(serializer, type) else type(serializer), Input):
            component.schema["additionalProperties"] = False
        return component

    def get_override_parameters(self) -> list[Any]:
        guarded = "{study}" in self.path and self.method != "GET"
        return [*super().get_override_parameters(), *[_IF_MATCH] * guarded]

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n")[2].strip()

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        for status, response in operation["responses"].items() if operation and "{study}" in self.path else ():
            if status == "default":
                response["description"] = "A failure."
            elif content := response.get("content", {}).get("application/json"):
                content["schema"] = {"allOf": [content["schema"], {"properties": {"simulated": _LABEL}}]}
        return operation
