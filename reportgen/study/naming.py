"""Names: the class, group or sample that an option or a gate means; letters; and renaming."""

from collections.abc import Collection, Mapping
from string import ascii_uppercase
from typing import Any, TypeVar

from msgspec.structs import replace

from reportgen.errors import InputError, nearest
from reportgen.results.base import Finding, Note
from reportgen.results.comparison import Comparison

Message = TypeVar("Message", Finding, Note)
_MODEL_PARAMS = ("a", "b", "model", "models", "of_models")


def found_in(name: str, known: Collection[str]) -> str | None:
    """Returns the known name as it is written, or else the only one that differs in case; or None."""
    if name in known:
        return name
    alike = [other for other in known if other.casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def named(name: str, known: Collection[str], kind: str, setting: str) -> str:
    """Returns the known name that `name` means, or raises with a suggestion.

    `kind` is class, column, group or sample, and `setting` is what the user wrote.
    """
    if (match := found_in(name, known)) is not None:
        return match
    if not known:
        raise InputError(f"analysis.errors.no_{kind}", setting=setting)
    raise InputError(
        f"analysis.errors.unknown_{kind}", setting=setting, name=name, suggestion=nearest(name, known)
    )


def letter_name(index: int) -> str:
    """Returns A to Z, then AA, AB and so on."""
    rest, last = divmod(index, len(ascii_uppercase))
    return (letter_name(rest - 1) if rest else "") + ascii_uppercase[last]


def swapped(value: Any, names: Mapping[str, str]) -> Any:
    """Returns the value, or a list's items, under their new names."""
    return [names.get(item, item) for item in value] if isinstance(value, list) else names.get(value, value)


def retold(
    items: tuple[Message, ...], names: Mapping[str, str], only: tuple[str, ...] = ()
) -> tuple[Message, ...]:
    """Returns findings or notes with new names in their parameters, or `only` in some."""

    def with_new_names(item: Message) -> Message:
        keys = item.params.keys() & only if only else item.params.keys()
        return replace(item, params=item.params | {key: swapped(item.params[key], names) for key in keys})

    return tuple(map(with_new_names, items))


def renamed(result: Comparison, names: Mapping[str, str]) -> Comparison:
    """Returns the comparison with new names for some of its models."""
    new = {name: names.get(name, name) for name in result.models}
    pairs = (
        replace(
            pair,
            a=new[pair.a],
            b=new[pair.b],
            verdict=pair.verdict and replace(pair.verdict, better=swapped(pair.verdict.better, new)),
        )
        for pair in result.pairs
    )
    return replace(
        result,
        models={new[name]: model for name, model in result.models.items()},
        ranking=tuple(new[name] for name in result.ranking),
        pairs=tuple(pairs),
        findings=retold(result.findings, new, _MODEL_PARAMS),
    )
