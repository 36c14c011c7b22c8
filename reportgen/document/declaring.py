"""How a section declares its name and where it applies."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple, TypeVar

from reportgen.contract.registry import task_of
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block
from reportgen.document.selecting import selected
from reportgen.document.views import first_model
from reportgen.results.evaluation import Evaluation
from reportgen.storage.stored import Stored

Write = TypeVar("Write", bound=Callable[..., Iterable[Block]])


class Section(NamedTuple):
    name: str
    results: tuple[type, ...]
    task: type[Evaluation]
    reads_body: bool
    write: Callable[..., Iterable[Block]]

    def blocks(self, ctx: Context, *subjects: object) -> list[Block]:
        """Returns what the section writes, as far as the document keeps it."""
        return selected(ctx, self.write(ctx, *subjects))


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


def sections_for(result: Stored) -> dict[str, Section]:
    """Returns the sections that apply, by name. A task's own replaces the common one of that name."""
    first = first_model(result)
    if module := task_of(first).sections:
        import_module(module)
    common_first = sorted(
        DECLARED, key=lambda one: (Evaluation not in one.results, one.task is not Evaluation)
    )
    return {
        one.name: one
        for one in common_first
        if isinstance(result, one.results) and isinstance(first, one.task)
    }
