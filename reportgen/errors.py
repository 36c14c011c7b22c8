"""The one error that users see."""

from collections.abc import Sequence

Param = str | int | float | Sequence[str]


class InputError(ValueError):
    """Bad input or usage: a catalogue key plus parameters, so that it can be told in any language."""

    def __init__(self, code: str, /, **params: Param) -> None:
        super().__init__(code)
        self.code = code
        self.params = params
