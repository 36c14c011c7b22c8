"""The base of the records that never change."""

from typing import dataclass_transform

from msgspec import Struct, field


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen(Struct, frozen=True, dict=True):
    """Like a frozen dataclass, but far quicker to define: a hundred of those cost a tenth of a short run.

    `msgspec.structs.replace` makes a changed copy, and `dict=True` lets a record have a `cached_property`.
    """
