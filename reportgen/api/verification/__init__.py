"""`verify`: evaluates the data again with a saved result's settings, and compares the two."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypedDict, Unpack

from reportgen.api import run
from reportgen.api.calls import compare_given, evaluate_given
from reportgen.api.given import COLUMN_ROLES, Arguments, is_path, parse_arguments, paths_in
from reportgen.api.options import AnyPath
from reportgen.api.redaction import anonymised
from reportgen.api.result import ComparisonResult, Result
from reportgen.api.settings import make_options
from reportgen.api.verification.claim import Claim, input_files, read_claim, side_files
from reportgen.api.verification.differences import Difference, Keys, TreeComparer
from reportgen.api.verification.files import assign_files
from reportgen.api.verification.pages import page_differences
from reportgen.contract.measures import measure_metrics
from reportgen.contract.metric import Metric
from reportgen.contract.registry import task_names, task_of
from reportgen.errors import InputError
from reportgen.language.catalogue import Catalogue
from reportgen.language.messages import errors_in_python
from reportgen.results.base import Note
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import FORMAT
from reportgen.settings import GROUPS
from reportgen.storage.saving import saved_bytes
from reportgen.storage.stored import Stored, models_of
from reportgen.study.naming import renamed
from reportgen.study.training import restored, with_training
from reportgen.version import __version__

_MOST_LISTED = 20
_PRINTING_OPTIONS = ("lang", "locales", "css", "templates")


class VerifyOptions(TypedDict, total=False):
    lang: str | None
    # What a PDF was printed with.
    locales: AnyPath | None
    css: AnyPath | None
    templates: AnyPath | None
    # What was given to `evaluate` or `compare` beside the truth and the predictions.
    plugin: AnyPath | Sequence[AnyPath] | None
    extra_metrics: Sequence[Metric] | None
    scores: Any
    weight: Any
    count: Any
    by: Any
    fold: Any
    cluster: Any
    id: Any
    sample: Any
    date: Any
    series: Any
    origin: Any
    train: Any
    scenario: Any
    slice_by: Any
    carry: Any
    history: Any
    search: Any
    baseline: AnyPath | None


@dataclass(frozen=True, repr=False)
class Verification:
    """True only if nothing differs, on the pages of a PDF either. As a string, what the command prints."""

    differences: Sequence[Difference]
    checked: int  # the number of values compared
    message: str

    @property
    def passed(self) -> bool:
        return not self.differences

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def verify(saved: str | os.PathLike[str], *data: Any, **options: Unpack[VerifyOptions]) -> Verification:
    """Checks a saved JSON result, or the one inside an audit PDF, against the data that it came from.

    `data` is the files; or what was given to `evaluate` or `compare`, with `scores` and other values as
    keywords; or a result that was just computed. Settings come from the saved result.
    """
    with errors_in_python(options.get("lang"), options.get("locales")):
        return verified(Path(saved).expanduser(), data, options)


def verified(path: Path, data: Sequence[Any], options: Mapping[str, Any]) -> Verification:
    """Does the work of `verify`, for Python and for the command line."""
    if refused := options.keys() - VerifyOptions.__optional_keys__:
        raise InputError("errors.verify.own_settings", name=min(refused))
    settings = make_options({name: options.get(name) for name in _PRINTING_OPTIONS})
    t = Catalogue(settings.document.lang, locales=settings.document.locales)
    data_options = {name: value for name, value in options.items() if name not in _PRINTING_OPTIONS}
    claim = read_claim(path)
    notes: list[Note] = []
    try:
        fresh, same_medium = _recomputed(claim, data, data_options, notes)
    except _OtherFiles as other:
        notes = [Note("unreadable", {"detail": t.error(other.error)})]
        return _verification(t, claim, "differs", other.differences, 0, notes)
    fresh = _matched_to_saved(claim, fresh, notes)
    differences, checked = _differences(claim, fresh, same_medium)
    if claim.format < FORMAT:
        # The format chooses only the words: whatever it is, a result with a difference never passes.
        if certain := [difference for difference in differences if difference.in_every_format]:
            return _verification(t, claim, "differs", certain, checked, notes)
        return _verification(t, claim, "older", [Difference("format", claim.format, FORMAT)], 0, notes)
    if differences:
        return _verification(t, claim, "differs", differences, checked, notes)
    if claim.pdf is None:
        return _verification(t, claim, "agrees", [], checked, notes)
    if differences := page_differences(claim.pdf, claim.name, settings, fresh):
        return _verification(t, claim, "pages_differ", differences, checked, [Note("other_printing"), *notes])
    notes.append(Note("pages", {"count": len(claim.pdf.pages)}))
    return _verification(t, claim, "agrees", [], checked, notes)


def _differences(claim: Claim, fresh: Stored, same_medium: bool) -> tuple[list[Difference], int]:
    """Returns the differences between the saved and the new result, and how many values were compared."""
    files = list(zip(input_files(fresh), input_files(claim.result), strict=False))
    saved_sides = side_files(claim.result)
    files += [
        (file, saved_sides[option]) for option, file in side_files(fresh).items() if option in saved_sides
    ]
    skipped: list[Keys] = [] if same_medium else [("source",), ("run", "command"), ("run", "settings")]
    comparer = TreeComparer({now.name: saved.name for now, saved in files}, skipped)
    return comparer.differences(claim.tree, json.loads(saved_bytes(fresh))), comparer.checked


@dataclass
class _OtherFiles(Exception):
    """The files are not those of the result, and its settings cannot read them."""

    differences: list[Difference]
    error: InputError


def _recomputed(
    claim: Claim, data: Sequence[Any], options: Mapping[str, Any], notes: list[Note]
) -> tuple[Stored, bool]:
    """Evaluates the data again.

    Returns the result, and whether the data came as it did then (files or memory), so that its hashes
    compare.
    """
    if len(data) == 1 and isinstance(data[0], Result | ComparisonResult):
        if data[0].data.run and data[0].data.run.reopened:
            raise InputError("errors.verify.not_data", file="load")
        return data[0].data, True
    several = isinstance(claim.result, Comparison)
    settings = _saved_settings(claim)
    _require_plugins(claim, options)
    paths = paths_in(data[0] if len(data) == 1 else data, True)
    if not paths and not data and "cells" not in settings:
        raise InputError("errors.verify.no_data", file=claim.name)
    in_memory = bool(data) and not paths and "cells" not in settings
    same_medium = claim.in_memory in (None, in_memory)
    if not same_medium:
        notes.append(Note("other_medium"))
    if in_memory:
        if len(data) > 2 or any(map(is_path, data)):
            raise InputError("errors.path_and_data")
        y_true, y_pred = (*data, None)[:2]
        keywords = settings | {"truth_file": None} | dict(options)
        scores = keywords.pop("scores", None)
        if several:
            return compare_given(y_true, y_pred, scores, keywords).data, same_medium
        given = parse_arguments(y_true, y_pred is None and scores is None, keywords)
        return evaluate_given(y_true, y_pred, scores, given).data, same_medium
    files = assign_files(claim, paths, options.keys())
    if not same_medium:
        settings = _side_columns(claim) | settings
    given = parse_arguments(files.sources, True, settings | files.options | dict(options))
    try:
        if several:
            return _compare_again(claim, given), same_medium
        return run.report_files(given.sources, given.settings, training=given.training).data, same_medium
    except InputError as error:
        if files.hash_mismatches and same_medium:
            raise _OtherFiles(files.hash_mismatches, error) from None
        raise


def _require_plugins(claim: Claim, options: Mapping[str, Any]) -> None:
    """Loads the plug-ins that the caller names, and refuses a result that needs others: it loads none."""
    models = models_of(claim.result).values()
    task = claim.run.settings.get("task")
    plugins = {name: options[name] for name in ("plugin", "extra_metrics") if options.get(name)}
    given = make_options(plugins | {"task": task} if "plugin" in plugins else plugins)
    if task and task not in task_names():
        raise InputError("plugins.errors.verify", name=str(task))
    available = {metric.key for metric in given.extra_metrics}
    available |= {metric.key for metric in measure_metrics(claim.run.settings.get("measure", ()))}
    available |= {metric.key for model in models for metric in task_of(model).metrics}
    if missing := [key for model in models for key in model.custom_metrics if key not in available]:
        raise InputError("plugins.errors.verify", name=missing[0])


def _compare_again(claim: Claim, given: Arguments) -> Stored:
    """Compares the files again.

    An anonymous result has lost its command, so it lends its model names where the files give others.
    """
    fresh: Stored = run.compare_files(given.sources, given.settings, training=given.training).data
    names, fresh_names = models_of(claim.result).keys(), models_of(anonymised(fresh)).keys()
    if claim.anonymous and names != fresh_names and len(names) == len(fresh_names):
        return run.compare_files(given.sources, given.settings.changed(name=tuple(names))).data
    return fresh


def _saved_settings(claim: Claim) -> dict[str, Any]:
    """Returns the saved settings that decide figures.

    Raises on any other: a result may be anyone's, and must name no file to read or write.
    """
    settings: dict[str, Any] = dict(claim.run.settings)
    if foreign := settings.keys() - {*GROUPS["reading"], *GROUPS["analysis"]}:
        raise InputError("errors.damaged_result", file=claim.name, detail=f"$.run.settings.{min(foreign)}")
    settings["name"] = [name for flag, name in pairwise(claim.run.command) if flag == "--name"]
    return settings


def _side_columns(claim: Claim) -> dict[str, Any]:
    """Returns options that name, in a file, the columns that Python gave as values."""
    source = next(iter(models_of(claim.result).values())).source
    named = {role: names for role, names in (source.columns if source else {}).items() if names}
    return {
        role: list(named[role]) if role == "by" else named[role][0] for role in COLUMN_ROLES if role in named
    }


def _matched_to_saved(claim: Claim, fresh: Stored, notes: list[Note]) -> Stored:
    """Returns the new result under the saved one's names, with what the caller could not give again."""
    saved = claim.result
    if not isinstance(saved, Comparison) and not isinstance(fresh, Comparison):
        history = None if fresh.history else saved.history
        search = None if fresh.search else saved.search
        if history:
            notes.append(Note("own_history"))
        if search:
            notes.append(Note("own_search"))
        fresh = with_training(fresh, history, search)
    if "baseline" in side_files(fresh):
        notes.append(Note("baseline"))
    fresh = anonymised(fresh) if claim.anonymous else fresh
    if isinstance(saved, Comparison) and isinstance(fresh, Comparison):
        if any(model.run and model.run.reopened for model in fresh.models.values()):
            notes.append(Note("of_saved"))
        # A name that both have must stand for the same model, so names that were swapped do differ.
        new = [name for name in fresh.models if name not in saved.models]
        old = [name for name in saved.models if name not in fresh.models]
        if new and len(new) == len(old):
            names = dict(zip(new, old, strict=True))
            notes.append(Note("renamed", {"names": [f"{was} = {now}" for now, was in names.items()]}))
            fresh = renamed(fresh, names)
        if (completed := restored(fresh, saved.models)) != fresh:
            notes.append(Note("own_trainings"))
            fresh = completed
    return fresh


def _verification(
    t: Catalogue, claim: Claim, verdict: str, differences: list[Difference], checked: int, notes: list[Note]
) -> Verification:
    """Returns the outcome with its message: the verdict, the differences, and what was not checked."""
    count = len(differences)
    lines = [t.plain(f"verify.{verdict}", file=claim.name, count=count, checked=checked, format=claim.format)]
    if verdict != "older":
        kind = "on_page" if verdict == "pages_differ" else "difference"
        lines += [
            "  " + _describe_difference(t, difference, kind) for difference in differences[:_MOST_LISTED]
        ]
    if count > _MOST_LISTED:
        lines.append("  " + t.plain("verify.more", count=count - _MOST_LISTED))
    made_by = claim.run.versions.get("reportgen", __version__)
    if differences and made_by != __version__:
        notes.append(Note("other_version", {"made_by": made_by, "version": __version__}))
    if claim.run.settings:
        settings = "; ".join(f"{name} = {value}" for name, value in claim.run.settings.items())
        notes.append(Note("settings", {"settings": settings}))
    notes += [Note("hash", {"hash": claim.sha256}), Note("unchecked")]
    lines += [t.plain(f"verify.notes.{note.code}", **note.params) for note in notes]
    return Verification(differences, checked, "\n".join(lines))


def _describe_difference(t: Catalogue, difference: Difference, kind: str) -> str:
    saved, recomputed = (
        t.plain("verify.absent") if value is None else str(value)[:200]
        for value in (difference.saved, difference.found)
    )
    key = "verify.other_file" if difference.is_file else f"verify.{kind}"
    return t.plain(key, path=difference.path.removeprefix("sha256:"), saved=saved, found=recomputed)
