"""What `evaluate`, `compare` and `load` return."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

from reportgen.api import outputs
from reportgen.api.options import SaveOptions
from reportgen.api.rendering import DocumentOutputs, Rendering
from reportgen.api.settings import make_options
from reportgen.api.tasks import check_suits
from reportgen.contract.registry import register_described
from reportgen.errors import InputError
from reportgen.language.messages import errors_in_python
from reportgen.results.base import Estimate, Finding
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.settings import CHANGE_THE_RESULT, OUTPUT_PATHS, Settings
from reportgen.storage.stored import models_of
from reportgen.tasks.classification.results.evaluation import Classification, ClassResult
from reportgen.tasks.regression.result import Regression

if TYPE_CHECKING:
    import typing_extensions
    from matplotlib.figure import Figure

    from reportgen.contract.rows import Rows

    # Without `task=`, the values decide the task, which a type checker cannot see.
    Model = typing_extensions.TypeVar(
        "Model", bound=Evaluation, default=Classification | Regression, covariant=True
    )
else:
    Model = TypeVar("Model")

Data = TypeVar("Data", bound=Evaluation | Comparison[Any], covariant=True)


@contextmanager
def _with_options(settings: Settings, options: Mapping[str, Any]) -> Iterator[Settings]:
    """Yields the settings with these options on top. Naming any output drops those set before."""
    lang, locales = (options.get(name, settings.value(name)) for name in ("lang", "locales"))
    with errors_in_python(lang, locales):
        too_late = [name for name in options if name in (*CHANGE_THE_RESULT, "extra_metrics")]
        if too_late:
            raise InputError("errors.too_late", name=too_late[0])
        dropped = OUTPUT_PATHS if options.keys() & OUTPUT_PATHS else ()
        base = settings.changed(**{name: Settings().value(name) for name in dropped})
        yield make_options(options, base)


class Presentable(ABC):
    """What can be saved and shown as a document."""

    settings: Settings
    inputs: Sequence[Path]  # never written over

    @abstractmethod
    def _rendering(self, settings: Settings) -> DocumentOutputs: ...

    def save(self, *paths: str | Path, **options: Unpack[SaveOptions]) -> list[Path]:
        """Writes each path in the format of its extension, and returns all the files written."""
        given = {**options, "output": paths} if paths else options
        with _with_options(self.settings, given) as settings:
            return outputs.save(self._rendering(settings), settings, self.inputs)

    def table(self, name: str, **options: Unpack[SaveOptions]) -> dict[str, list[Any]]:
        """Returns a table as a dict of unrounded columns, by the name that `--tables` gives its file."""
        with _with_options(self.settings, options) as settings:
            return self._rendering(settings).table(name)

    def figures(self, **options: Unpack[SaveOptions]) -> "dict[str, Figure]":
        """Returns the charts as matplotlib figures, by the names that `--figures` gives their files."""
        from reportgen.charts.draw import draw
        from reportgen.render.exports import charts_of

        with _with_options(self.settings, options) as settings:
            document = self._rendering(settings).with_every_chart()
            return {key: draw(chart, document.layout.charts) for key, chart in charts_of(document).items()}

    def html(self, **options: Unpack[SaveOptions]) -> str:
        """Returns the report as one HTML page."""
        with _with_options(self.settings, options) as settings:
            return self._rendering(settings).html()

    def _repr_html_(self) -> str:
        # In a frame of its own, so that its styles and the notebook's stay apart.
        style = "width: 100%; height: 44rem; border: 1px solid #8884"
        page = escape(self.html())
        return f'<iframe sandbox="allow-scripts" title="reportgen" style="{style}" srcdoc="{page}"></iframe>'


@dataclass(frozen=True, repr=False)
class _Outcome(Presentable, Generic[Data]):
    data: Data  # everything that the JSON holds, as typed and frozen records
    settings: Settings
    inputs: Sequence[Path] = ()
    rows: "Rows[Any] | None" = field(default=None, compare=False)  # for paired tests; never saved

    @property
    def findings(self) -> Sequence[Finding]:
        return self.data.findings

    @property
    def passed(self) -> bool:
        """Whether every `require` gate holds."""
        return all(gate.passed for gate in self.data.gates)

    def _rendering(self, settings: Settings) -> Rendering:
        register_described(models_of(self.data).values())
        check_suits(settings, next(iter(models_of(self.data).values())).task)
        return Rendering(self.data, settings.presentation)


class Result(_Outcome[Model]):
    """The evaluation of one model."""

    @property
    def n(self) -> int:
        return self.data.n

    @property
    def classes(self) -> Sequence[str]:
        return self._classifier("classes").classes

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return self.data.metrics

    @property
    def per_class(self) -> Mapping[str, ClassResult]:
        return self._classifier("per_class").per_class

    def _classifier(self, wanted: str) -> Classification:
        with _with_options(self.settings, {}):
            if not isinstance(self.data, Classification):
                code = (
                    "errors.no_classes" if self.data.task == "regression" else "plugins.errors.not_for_task"
                )
                raise InputError(code, name=wanted, option=wanted, task=self.data.task)
            return self.data

    def __repr__(self) -> str:
        values = ((key, self.metrics[key].value) for key in self.data.headline)
        return (
            f"Result(n={self.n}, "
            + ", ".join(f"{key}={value and round(value, 4)}" for key, value in values)
            + ")"
        )


class ComparisonResult(_Outcome[Comparison[Model]]):
    """The comparison of several models. The tests between them are in `data.pairs`."""

    @property
    def models(self) -> Mapping[str, Result[Model]]:
        return {name: Result(model, self.settings, self.inputs) for name, model in self.data.models.items()}

    def __repr__(self) -> str:
        return f"ComparisonResult(models={list(self.data.models)})"
