"""The one error that users see."""

from collections.abc import Iterable, Sequence

Param = str | int | float | Sequence[str]


class InputError(ValueError):
    """Bad input or usage: a catalogue key plus parameters, so that it can be told in any language."""

    def __init__(self, code: str, /, **params: Param) -> None:
        super().__init__(code)
        self.code = code
        self.params = params


def nearest(name: str, known: Iterable[str]) -> str:
    """What a misspelt name was most likely meant to be."""
    from difflib import get_close_matches

    return get_close_matches(name, list(known), n=1, cutoff=0)[0]
