"""What every group of settings is made of."""

from typing import Annotated, dataclass_transform

from msgspec import Meta, Struct

Share = Annotated[float, Meta(gt=0, le=1)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]


@dataclass_transform(frozen_default=True)  # tells type checkers that subclasses are frozen too
class Group(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Settings of one concern. The help text of each is in `text/locales/*/options.toml`."""
