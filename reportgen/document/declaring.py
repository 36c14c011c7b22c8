"""How a section declares its name and where it applies."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from reportgen.document.model.blocks import Block
from reportgen.results.evaluation import Evaluation

Write = TypeVar("Write", bound=Callable[..., Iterable[Block]])


class Section(NamedTuple):
    name: str
    results: tuple[type, ...]
    task: type[Evaluation]
    reads_body: bool
    write: Callable[..., Iterable[Block]]


DECLARED: list[Section] = []


def section(
    name: str, *results: type, task: type[Evaluation] = Evaluation, reads_body: bool = False
) -> Callable[[Write], Write]:
    """Declares `write(ctx, result)`, which yields nothing where the data does not allow it.

    `results` are the kinds that it takes: `Evaluation` for one model of any task, a task's own
    evaluation, or `Comparison`, whose models `task` narrows. With `reads_body` it is written last,
    wherever it stands, and gets the finished blocks of the other sections as a third argument.
    """

    def declare(write: Write) -> Write:
        DECLARED.append(Section(name, results, task, reads_body, write))
        return write

    return declare
