"""What `evaluate`, `compare` and `load` return."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from reportgen.api import outputs
from reportgen.api.redaction import Data, anonymised
from reportgen.api.settings import errors_told, make_options
from reportgen.errors import InputError
from reportgen.render.files import write_all
from reportgen.results.base import Estimate, Finding
from reportgen.results.classification import Classification, ClassResult
from reportgen.results.comparison import Comparison
from reportgen.results.stored import blaming
from reportgen.settings import GROUPS, OUTPUT_PATHS, Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class _Outcome(Generic[Data]):
    data: Data  # everything that the JSON holds, as typed and frozen records
    options: Settings
    inputs: Sequence[Path] = ()  # never written over
    origin: Path | None = None  # the saved result that this was opened from

    @property
    def findings(self) -> Sequence[Finding]:
        return self.data.findings

    @property
    def passed(self) -> bool:
        """Whether every `require` gate holds."""
        return all(gate.passed for gate in self.data.gates)

    def save(self, *paths: str | Path, **options: Any) -> list[Path]:
        """Writes each path in the format of its extension, and returns all the files written."""
        with self._told(options):
            asked = paths or options.keys() & set(OUTPUT_PATHS)
            chosen = self._chosen(options | ({"output": paths} if paths else {}), keep_outputs=not asked)
            outputs.check(chosen, self.inputs)
            files = list(outputs.rendered(self._shown(chosen), chosen))
            outputs.check_targets((path for path, _ in files), chosen, self.inputs)
            write_all(dict(files))
        return [path for path, _ in files]

    def figures(self, **options: Any) -> "dict[str, Figure]":
        """The report's charts as matplotlib figures, by the names that `--figures` gives their files."""
        from reportgen.charts.draw import draw
        from reportgen.document.build import build, with_every_chart
        from reportgen.render.exports import charts_of

        with self._told(options):
            chosen = self._chosen(options)
            shown = self._shown(chosen)
            document = with_every_chart(
                build(shown, chosen.presentation), build(shown, chosen.presentation, complete=True)
            )
            return {key: draw(chart, document.layout.charts) for key, chart in charts_of(document).items()}

    def html(self, **options: Any) -> str:
        from reportgen.document.build import build
        from reportgen.render.html import html

        with self._told(options):
            chosen = self._chosen(options)
            return html(build(self._shown(chosen), chosen.presentation), chosen.page)

    def _repr_html_(self) -> str:
        # In a frame of its own, so that its styles and the notebook's stay apart.
        style = "width: 100%; height: 44rem; border: 1px solid #8884"
        page = escape(self.html())
        return f'<iframe sandbox="allow-scripts" title="reportgen" style="{style}" srcdoc="{page}"></iframe>'

    @contextmanager
    def _told(self, options: Mapping[str, Any]) -> Iterator[None]:
        lang, locales = (options.get(name, self.options.value(name)) for name in ("lang", "locales"))
        with errors_told(lang, locales), blaming(self.origin) if self.origin else nullcontext():
            yield

    def _shown(self, options: Settings) -> Data:
        return anonymised(self.data) if options.document.anonymous else self.data

    def _chosen(self, given: Mapping[str, Any], *, keep_outputs: bool = False) -> Settings:
        for name in given.keys() & {*GROUPS["reading"], *GROUPS["analysis"], *GROUPS["run"]}:
            raise InputError("errors.too_late", name=name)
        blank = Settings()
        cleared = {} if keep_outputs else {name: blank.value(name) for name in OUTPUT_PATHS}
        return make_options(given, self.options.changed(**cleared))


class Result(_Outcome[Classification]):
    """The evaluation of one model."""

    @property
    def n(self) -> int:
        return self.data.n

    @property
    def classes(self) -> Sequence[str]:
        return self.data.classes

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return self.data.metrics

    @property
    def per_class(self) -> Mapping[str, ClassResult]:
        return self.data.per_class

    def __repr__(self) -> str:
        from reportgen.results.headline import headline_keys

        values = ((key, self.metrics[key].value) for key in headline_keys(self.data))
        return (
            f"Result(n={self.n}, "
            + ", ".join(f"{key}={value and round(value, 4)}" for key, value in values)
            + ")"
        )


class ComparisonResult(_Outcome[Comparison]):
    """The comparison of several models. The tests between them are in `data.pairs`."""

    @property
    def models(self) -> Mapping[str, Result]:
        return {name: Result(model, self.options, self.inputs) for name, model in self.data.models.items()}

    def __repr__(self) -> str:
        return f"ComparisonResult(models={list(self.data.models)})"
