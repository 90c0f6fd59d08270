"""What every group of settings shares."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from mixlens.errors import nearest

MOST_KEYS_LISTED = 10


def as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Names = Annotated[list[str], BeforeValidator(as_list)]


Share = Annotated[float, Field(gt=0, lt=1)]


class Section(BaseModel):
    """A group of settings that refuses keys it does not know."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, defer_build=True, protected_namespaces=()
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            unknown = [str(key) for key in given if key not in cls.model_fields]
            if unknown:
                keys = f" The keys are {', '.join(cls.model_fields)}."
                keys = keys if len(cls.model_fields) <= MOST_KEYS_LISTED else ""
                hints = (
                    f"unknown key '{k}'.{nearest(k, cls.model_fields) or keys}" for k in unknown
                )
                raise ValueError(" ".join(hints))
        return given
