"""What a result records about its run."""

from reportgen.settings.base import Group


class Card(Group):
    """The author's own text for a model card: the `[card]` table of `reportgen.toml`."""

    model: str = ""
    intended_use: str = ""
    data: str = ""
    limitations: str = ""
    logo: str = ""
    signatures: tuple[str, ...] = ()


class RunSettings(Group):
    name: tuple[str, ...] = ()
    dataset: str | None = None
    run: str | None = None
    time: str | None = None
    tag: tuple[str, ...] = ()
    history: str | None = None
    search: str | None = None
    card: Card = Card()
