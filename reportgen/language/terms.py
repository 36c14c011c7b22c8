"""Metrics, estimates, class names and findings in words."""

from collections.abc import Iterable

from reportgen.contract.metric import Metric
from reportgen.contract.registry import METRICS, built_in_tasks
from reportgen.language.catalogue import Catalogue, Filling, catalogue_files
from reportgen.language.rich import Span, Term, Text, cite, joined, literal
from reportgen.language.slices import conditions_in_words
from reportgen.language.values import Interval, Number, Unit
from reportgen.language.works import OWN_METHODS
from reportgen.results.base import Estimate, Finding
from reportgen.results.comparison import Comparison
from reportgen.results.coordinates import Range
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import Source

DASH = "–"

# How a number is written: as the metric with this key, or in this unit.
Measure = str | Unit


def unit_of(measure: Measure) -> Unit:
    if isinstance(measure, Unit):
        return measure
    return Unit(METRICS[measure].printed, metric=measure)


def difference(key: str, *, signed: bool = True) -> Unit:
    """Returns the unit of a difference in a metric: percentage points for a share."""
    return Unit("points" if METRICS[key].percent else METRICS[key].printed, signed)


class Terms:
    def __init__(self, catalogue: Catalogue, *, shape: str = "") -> None:
        """`shape` is that of the results, since a metric may have another name in some."""
        self.t = catalogue
        self.numbers = catalogue.numbers
        self._shape = shape

    def entry(self, key: str, part: str) -> Text | None:
        """Returns one part of a metric's explanation, such as "name", or None if it lacks that part."""
        metric = METRICS.get(key) or Metric(key, family="")
        if metric.is_custom:
            words = metric.words(part, self.t.lang)
            return literal(words) if words else None
        table = "top_k" if metric.k else metric.worded_as.get(self._shape, key)
        paths = (f"{file}metrics.{name}.{part}" for name in (table, key) for file in ("", f"{metric.task}."))
        path = self._first_known_key(*paths)
        return self.t(path, k=metric.k) if path in self.t else None

    def worded(self, task: str, key: str, /, **params: Filling) -> Text:
        """Returns a sentence, in the task's own words if its file has them under the same key."""
        file = task if task in built_in_tasks() else "plugins"
        return self.t(self._first_known_key(f"{file}.{key}", key), **params)

    def _first_known_key(self, *keys: str) -> str:
        """Returns the first key that the catalogue has, or else the first one given."""
        return next((key for key in keys if key in self.t), keys[0])

    def _key_in_any_file(self, key: str, but: str = "") -> str:
        """Returns the key under whichever file has it, general files first, skipping the file `but`."""
        files = dict.fromkeys(("analysis", "reading", "compare", *catalogue_files()))
        return self._first_known_key(*(f"{file}.{key}" for file in files if file != but))

    def name(self, key: str) -> Term:
        if (metric := METRICS.get(key)) and metric.average:
            return Term(self.t(f"metrics.{metric.average}.name", metric=Text(self.name(metric.base))))
        return Term(self.entry(key, "name") or literal(key))

    def title(self, key: str) -> Text:
        return self.name(key).capitalised()

    def symbol(self, key: str) -> Text:
        """Returns a metric's short name, for formulas and narrow columns."""
        if (metric := METRICS[key]).average:
            short = self.entry(metric.base, "symbol") or Text(self.name(metric.base))
            return self.t(f"metrics.{metric.average}.name", metric=short).capitalised()
        return self.entry(key, "symbol") or self.title(key)

    def about(self, key: str) -> Text:
        """Returns the explanation of a metric."""
        metric = METRICS[key]
        text = self.entry(metric.average or key, "about")
        return text or (self.t("plugins.unexplained") if metric.is_custom else Text())

    def value(self, measure: Measure, value: float | None) -> str:
        """Returns the value as a plain string, for a chart or a formula."""
        return DASH if value is None else self.numbers.written(value, unit_of(measure))

    def number(self, measure: Measure, value: float | None) -> Text:
        """Returns the value as text that remembers its number, for a cell."""
        unit = unit_of(measure)
        return Text([Span(self.value(unit, value), source=Number(value, unit))])

    def amount(self, measure: Measure, value: float | None) -> Text:
        """Returns the value for a sentence, with "percentage points" or "undefined" written out."""
        if value is None:
            return Text(s._replace(source=Number(None, unit_of(measure))) for s in self.t("common.undefined"))
        number = self.number(measure, value)
        return self.t("compare.points", number=number) if unit_of(measure).style == "points" else number

    def interval(self, measure: Measure, estimate: Estimate | None) -> Text:
        if estimate is None or estimate.low is None or estimate.high is None:
            return Text()
        unit = unit_of(measure)
        text = self.numbers.span(self.value(unit, estimate.low), self.value(unit, estimate.high))
        return Text([Span(text, source=Interval(estimate.low, estimate.high, unit, estimate.method))])

    def estimate(self, measure: Measure, estimate: Estimate) -> Text:
        """Returns a value with its interval, for a sentence: "64.29% (95% CI 38.76%–83.66%)"."""
        value, interval = self.amount(measure, estimate.value), self.interval(measure, estimate)
        return self.t("report.estimate", value=value, interval=interval) if interval else value

    def reason(self, estimate: Estimate) -> Text:
        """Returns why an estimate is undefined."""
        return self.t(self._key_in_any_file(f"reasons.{estimate.reason}"))

    def method(self, name: str) -> Text:
        """Returns the name of an interval's method; empty for one that only the appendix describes."""
        key = self._key_in_any_file(f"methods.{name}", but="compare")
        words = self.t(key) if key in self.t else Text()
        return self.t("inference.own", method=words) if words and name in OWN_METHODS else words

    def sources(self, *keys: str) -> Text:
        """Returns the citation of the works that these metrics are known from."""
        works_by_metric = (METRICS[key].sources or METRICS[METRICS[key].base].sources for key in keys)
        return cite(*dict.fromkeys(work for works in works_by_metric for work in works))

    def reading(self, key: str, estimate: Estimate, sentence: str, **params: Filling) -> Text:
        """Returns the sentence that interprets an estimate, or says why it is undefined."""
        if estimate.value is None:
            return self.t("report.undefined", metric=self.name(key), reason=self.reason(estimate))
        return self.t(sentence, estimate=self.estimate(key, estimate), **params)

    def quoted(self, name: str) -> Text:
        """Returns a name in quotation marks, which a class such as + or 1 needs in a sentence."""
        return self.t("report.quoted", text=literal(name))

    def quoted_list(self, names: Iterable[str]) -> Text:
        return self.t.listing([self.quoted(name) for name in names])

    def names(self, keys: Iterable[str], *, whole: bool = False) -> Text:
        """Returns the metrics' names as a list for a sentence."""
        return self.t.listing([self.name(key) for key in keys], whole=whole)

    def group(self, name: str, group: Evaluation) -> str:
        """Returns a group's name in this language. `name` is the one that it is stored under."""
        if group.pooled:
            return self.t.plain("analysis.groups.pool")
        return " × ".join(
            map(self._coordinate, [coordinate.value for coordinate in group.coordinates] or [name])
        )

    def _coordinate(self, value: str | Range) -> str:
        if isinstance(value, Range):
            return " – ".join(map(self.numbers.exact, dict.fromkeys((value.low, value.high))))
        return value or self.t.plain("audit.groups.empty")

    def notes(self, source: Source) -> list[Text]:
        """Returns a sentence for each decision made while reading."""
        keys = (note.code if "." in note.code else f"reading.notes.{note.code}" for note in source.notes)
        return [self.t(key, **note.params) for key, note in zip(keys, source.notes, strict=True)]

    def _finding_key(self, finding: Finding, task: str | None) -> str:
        """Returns the catalogue table of a finding's words: the task's or a variant's, if there is one."""
        title_key = f"findings.{finding.code}.title"
        key = self._first_known_key(f"{task}.{title_key}", title_key)
        if key not in self.t:
            key = self._key_in_any_file(title_key)
        table = key.removesuffix(".title")
        variant = f"{table}.{finding.params.get('variant')}"
        return variant if f"{variant}.text" in self.t else table

    def finding(self, finding: Finding, result: Evaluation | Comparison | None = None) -> tuple[Text, Text]:
        """Returns a finding's title and text. Groups are named from the `result` that holds them."""
        params: dict[str, Filling] = dict(finding.params)
        models = finding.params.get("of_models")
        if isinstance(result, Comparison):
            task: str | None = next(iter(result.models.values())).task
            result = result.models.get(models[0]) if isinstance(models, list) else None
        else:
            task = result.task if result else None
        if result and result.slices:
            params["conditions"] = conditions_in_words(self.t, result.slices[0])
        members = result.groups.get(str(params.get("column")), {}) if result else {}

        def group_name(name: str) -> str:
            return self.group(name, members[name]) if name in members else name

        for name in ("worst", "reference"):
            if isinstance(group := params.get(name), str):
                params[name] = group_name(group)
        for name in ("metric", "metrics"):
            if isinstance(keys := finding.params.get(name), str | list):
                params[name] = Term(self.names([keys] if isinstance(keys, str) else keys))
        for name in ("classes", "groups"):
            if isinstance(labels := finding.params.get(name), list):
                params[name] = [str(self.quoted(group_name(label))) for label in labels]
        if isinstance(compared := finding.params.get("models"), list):
            params["models"] = [str(self.quoted(name)) for name in compared]
        key = self._finding_key(finding, task)
        title, text = self.t(f"{key}.title", **params), self.t(f"{key}.text", **params)
        if result and isinstance(decisive := finding.params.get("rests_on"), str):
            interval = self.interval(decisive, result.metrics[decisive])
            text = joined([text, self.t("inference.rests_on", metric=self.name(decisive), interval=interval)])
        if isinstance(models, list):
            title = self.t("compare.of_model", model=models[0], title=title)
            if others := models[1:]:
                text = joined([text, self.t("compare.also", models=self.quoted_list(others))])
        return title, text
