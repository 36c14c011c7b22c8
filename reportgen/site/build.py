"""Plans every file of the site, and makes those that are out of date."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import msgspec

from reportgen.charts.fonts import package_folder
from reportgen.charts.pool import drawing_ahead
from reportgen.contract.metric import Metric
from reportgen.contract.registry import METRICS, metric_key, register_described, register_metrics
from reportgen.document.context import catalogue_for
from reportgen.errors import InputError
from reportgen.results.comparison import Comparison
from reportgen.settings import Presentation
from reportgen.site import paths
from reportgen.site.folder import Folder, locked_folder
from reportgen.site.frame import Frame, with_language
from reportgen.site.front_page import front_page
from reportgen.site.model_page import model_badge, model_page
from reportgen.site.run_page import Owner, run_page, run_pdf
from reportgen.site.saved import Saved, find_results, open_results
from reportgen.site.workers import Job, run_jobs
from reportgen.study.history.building import Recorded, history
from reportgen.study.history.releases import Model


class Built(NamedTuple):
    runs: int  # saved results
    rendered: int  # those whose report was made in this build


class _File(NamedTuple):
    path: str
    key: str  # changes whenever its bytes might
    job: Job


def build_site(
    paths: Sequence[Path],
    folder: Path,
    settings: Presentation,
    languages: Sequence[str] = ("en",),
    pdf: bool = False,
) -> Built:
    """Builds or updates the site in `folder`. `paths` are saved results, or folders of them."""
    frames = _frames(settings, languages, pdf)
    # matplotlib loads on another core while the results are read.
    with drawing_ahead(), locked_folder(folder) as site:
        return _build(find_results(paths, folder, site.generated_files()), site, frames)


def _build(inputs: Sequence[Path], site: Folder, frames: Sequence[Frame]) -> Built:
    """Renders the files that are out of date, and publishes them in the locked folder."""
    settings = frames[0].settings
    results = open_results(inputs)
    described = [model for saved in results for model in saved.models.values() if model.custom_metrics]
    register_described(described)
    metrics = list({key: METRICS[key] for model in described for key in model.custom_metrics}.values())
    models = history(Recorded(saved.page, saved.result, saved.models) for saved in results)
    _check_metric(models, settings.metric)
    setup = _hash(_software_contents(settings), frames)
    owners = _owners(models)
    reports = [list(_run_files(result, owners[result.page], frames, setup)) for result in results]
    files = [*(file for report in reports for file in report), *_pages(results, models, frames, setup)]
    keys = {file.path: file.key for file in files}
    outdated = set(site.outdated(keys))
    due = {
        file.path: partial(_run_with_metrics, metrics, file.job) for file in files if file.path in outdated
    }
    with closing(run_jobs(list(due.values()))) as made:
        site.publish(keys, zip(due, made, strict=True), {path.resolve() for path in inputs})
    return Built(len(results), sum(any(file.path in due for file in report) for report in reports))


def _run_with_metrics(metrics: Sequence[Metric], job: Job) -> bytes:
    """Runs a job in any process, with the users' own metrics that the results describe."""
    register_metrics(metrics)
    return job()


def _frames(settings: Presentation, languages: Sequence[str], pdf: bool) -> list[Frame]:
    """Returns the page frame of each language."""
    by_language = {lang: with_language(lang, settings) for lang in languages}
    names = {
        lang: catalogue_for(localised).plain("common.language") for lang, localised in by_language.items()
    }
    return [Frame(localised, names, pdf) for localised in by_language.values()]


def _check_metric(models: Sequence[Model], asked: str | None) -> None:
    """Raises if no result holds the metric that was asked for."""
    available = {key for model in models for entry in model.entries for key in entry.evaluation.metrics}
    if asked and metric_key(asked) not in available:
        raise InputError("site.errors.no_metric", name=metric_key(asked))


def _owners(models: Iterable[Model]) -> dict[str, list[Owner]]:
    """Returns the releases that each saved result belongs to, by its address."""
    owners = defaultdict(list)
    for model in models:
        for release in model.releases:
            # The latest release also answers for failures that no report has cleared.
            judged = model.current if release is model.latest else [release]
            failures = [
                pair for counted in judged for entry in counted.entries for pair in entry.failures.items()
            ]
            expressions = tuple(dict.fromkeys(gate.expression for gate, _ in failures))
            recorded_in = {address for _, address in failures}
            for entry in release.entries:
                for address in entry.addresses:
                    owners[address].append(Owner(model.name, () if address in recorded_in else expressions))
    return owners


def _run_files(
    result: Saved, owners: Sequence[Owner], frames: Sequence[Frame], setup: str
) -> Iterator[_File]:
    """Yields one saved result's files: its JSON, and its report in each language."""
    key = _hash(setup, result.digest, list(result.models), owners)
    yield _File(f"{result.page}.json", result.digest[:32], partial(bytes, result.data))
    for frame in frames:
        if frame.pdf:
            yield _File(frame.file(result.page, "pdf"), key, partial(run_pdf, frame, result, owners))
        yield _File(frame.file(result.page), key, partial(run_page, frame, result, owners))


def _pages(
    results: Sequence[Saved], models: Sequence[Model], frames: Sequence[Frame], setup: str
) -> Iterator[_File]:
    """Yields the models' pages and badges, and last the front page."""
    for model in models:
        page, key = paths.model_page(model.name), _hash(setup, _page_inputs(model))
        yield _File(f"{page}.svg", key, partial(model_badge, frames[0], model))
        yield from (_File(frame.file(page), key, partial(model_page, frame, model)) for frame in frames)
    comparisons = [result for result in results if isinstance(result.result, Comparison)]
    key = _hash(setup, list(map(_page_inputs, models)), [result.page for result in comparisons])
    for frame in reversed(frames):
        yield _File(frame.file(paths.INDEX), key, partial(front_page, frame, models, comparisons))


def _page_inputs(model: Model) -> list[object]:
    """Returns what a model's pages depend on. A run's address holds a hash of its content."""
    return [(model.name, entry.addresses, entry.test_set) for entry in model.entries]


def _software_contents(settings: Presentation) -> list[object]:
    """Returns the bytes of the code, words and templates, which can change without a new version."""
    folders = [package_folder("reportgen"), package_folder("reportgen.templates")]
    folders += [Path(folder) for folder in (settings.page.templates, settings.document.locales) if folder]
    contents = [
        (file.relative_to(folder).as_posix(), file.read_bytes())
        for folder in folders
        for file in sorted(folder.rglob("*"))
        if file.suffix in (".py", ".toml", ".j2", ".css", ".js") and file.is_file()
    ]
    versions = [metadata.version(library) for library in ("matplotlib", "weasyprint")]
    return [contents, versions, settings.page.css and Path(settings.page.css).read_bytes()]


def _hash(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]
