"""What each command does. Heavy modules are imported here, so that help stays instant."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

import typer

from reportgen.cli import BAD_INPUT, GATE_FAILED, questions
from reportgen.errors import InputError, Question
from reportgen.language.catalogue import Catalogue
from reportgen.language.messages import built_in_catalogue, error_messages
from reportgen.settings import OUTPUT_PATHS, Settings, flag
from reportgen.settings.untrusted import UntrustedPath

CONFIG = "reportgen.toml"


def _evaluate(command: str, files: Sequence[str] = (), **given: Any) -> int:
    """Runs `report` or `compare`, again after each question that is answered, and returns the exit status."""
    answered = False
    while True:
        settings, quiet = _settings(given, announce=not answered), given.get("quiet", False)
        t = built_in_catalogue(settings.document.lang)
        try:
            with error_messages(settings.document.lang, settings.document.locales):
                status = _write_report(command, [Path(file) for file in files], settings, quiet)
        except Question as question:
            reading = questions.ask(question, t) if questions.can_ask(files) else None
            if reading is None:
                questions.show_commands(question, command, files, given, t)
                return BAD_INPUT
            command, given = questions.following(reading, command, given)
            answered = True
            continue
        if answered:
            questions.show_shortcut(command, files, given, t)
        return status


def _write_report(command: str, sources: Sequence[Path], settings: Settings, quiet: bool) -> int:
    """Evaluates the sources, writes every output, prints the summary, and returns the exit status."""
    from reportgen.api.outputs import save
    from reportgen.api.rendering import Rendering
    from reportgen.api.run import compare_files, report_files
    from reportgen.cli import summary
    from reportgen.cli.progress import progress_on

    if not sources and not settings.reading.cells:
        raise InputError("errors.no_input", command=command)
    for name in ("carry", "all_mistakes"):
        if settings.value(name) and not settings.output.mistakes_file:
            raise InputError("slices.errors.needs_file", option=flag(name))
    reports = settings.value("output") or (UntrustedPath(_default_output(command, sources)),)
    settings = settings.changed(output=reports)
    evaluate = report_files if command == "report" else compare_files
    with nullcontext() if quiet else progress_on(sources, reports, settings.document) as progress:
        result = evaluate(sources, settings, progress)
        written = save(Rendering(result.data, settings.presentation), settings, result.inputs)
    summary.show(result.data, settings.presentation, written, quiet=quiet)
    if settings.output.open:
        pages = [path for path in map(Path, reports) if path.suffix.lower() in (".html", ".pdf")]
        _open((pages or written)[0])
    return 0 if result.passed else GATE_FAILED


def _combine(files: Sequence[str] = (), heading: Sequence[str] = (), **given: Any) -> int:
    """Runs `combine`, and returns the exit status: a failed gate in any result fails the whole."""
    from reportgen.api.combining import combined
    from reportgen.api.outputs import save
    from reportgen.api.rendering import CombinedRendering
    from reportgen.document.context import Context
    from reportgen.document.parts.gates import gate_lines

    settings, quiet = _settings(given), given.get("quiet", False)
    # The outputs that a settings file names are those of one report, and must not be replaced by this.
    settings = settings.changed(
        **{name: Settings().value(name) for name in OUTPUT_PATHS if name not in given}
    )
    settings = settings.changed(output=settings.output.output or (UntrustedPath("combined.html"),))
    with error_messages(settings.document.lang, settings.document.locales):
        result = combined(files, heading, settings)
        rendering = CombinedRendering(result.parts, result.headings, settings.presentation)
        written = save(rendering, settings, result.inputs)
    ctx = Context(settings.presentation)
    if not quiet:
        print(ctx.t.plain("cli.wrote", files=[str(path) for path in written]))
    for file, part in zip(files, result.parts, strict=True):
        for line in gate_lines(ctx, part, quiet=quiet):
            print(f"{file}: {line}", file=sys.stderr)
    if settings.output.open:
        _open(written[0])
    return 0 if result.passed else GATE_FAILED


def _inspect(files: Sequence[str] = (), **given: Any) -> int:
    """Shows how the files would be read. An open question is shown as the commands that answer it."""
    from reportgen.cli import inspection

    settings = _settings(given)
    try:
        with error_messages(settings.document.lang, settings.document.locales):
            if not files and not settings.reading.cells:
                raise InputError("errors.no_input", command="inspect")
            inspection.show([Path(file) for file in files], settings)
    except Question as question:
        command = "compare" if settings.reading.scenario else "report"
        questions.show_commands(question, command, files, given, built_in_catalogue(settings.document.lang))
        return BAD_INPUT
    return 0


def _open(path: Path) -> None:
    if sys.platform == "win32":
        # Typer runs `start`, which exists only inside cmd. The report is written whether or not it opens.
        with suppress(OSError):
            os.startfile(path)
    else:
        typer.launch(str(path))


def _settings(given: Mapping[str, Any], *, announce: bool = True) -> Settings:
    """Returns the given options over those of this folder's `reportgen.toml`, unless another file is named.

    With `announce`, it names the settings file on stderr. One that nobody asked for is named even when quiet.
    """
    from reportgen.api.settings import discovered_settings, make_options

    options = dict(given)
    quiet = options.pop("quiet", False)
    discovered = discovered_settings(CONFIG) if "config" not in given and Path(CONFIG).is_file() else None
    settings = make_options(options, discovered)
    if announce and (file := settings.output.config) and (discovered or not quiet):
        print(built_in_catalogue(settings.document.lang).plain("cli.config", file=str(file)), file=sys.stderr)
    return settings


def _default_output(command: str, sources: Sequence[Path]) -> str:
    """Returns the name of the report when none is given: usually the input's, ending in .html."""
    if command == "compare" and len(sources) > 1:
        return "comparison.html"
    if not sources or str(sources[0]) == "-":
        return "report.html"
    source = Path(os.path.abspath(sources[0]))  # noqa: PTH100 (Path.resolve would follow links)
    # The reader skips a name that starts with _, so it may stand among the parts of a data set.
    prefix = "_" if source == Path.cwd() else ""
    return f"{prefix}{Path(source.name.removesuffix('.gz')).stem}.html"


def _site(
    files: Sequence[str] = (),
    output: str = "public",
    lang: Sequence[str] = ("en",),
    pdf: bool = False,
    **given: Any,
) -> int:
    """Runs `site`, and returns the exit status."""
    from reportgen.api.settings import make_options
    from reportgen.site import build_site

    if not files:
        raise InputError("errors.no_input", command="site")
    settings = make_options(given | {"lang": lang[0]}).presentation
    built = build_site([Path(path) for path in files], Path(output), settings, languages=lang, pdf=pdf)
    t = Catalogue(lang[0], locales=settings.document.locales)
    front_page = str(Path(output, "index.html"))
    print(t.plain("cli.site.done", runs=built.runs, rendered=built.rendered, file=front_page))
    return 0


def _verify(files: Sequence[str] = (), **given: Any) -> int:
    if not files:
        raise InputError("errors.no_input", command="verify")
    from reportgen.api.verification import verified

    verification = verified(Path(files[0]), files[1:], given)
    print(verification, file=sys.stdout if verification else sys.stderr)
    return 0 if verification else GATE_FAILED


def _explain(metric: str | None = None, **given: Any) -> int:
    from reportgen.api.settings import make_options
    from reportgen.cli import explain

    explain.show(metric, make_options(given).presentation)
    return 0


def _init(output: str = CONFIG, lang: str = "en") -> int:
    from reportgen.cli.starter import starter_config
    from reportgen.render.files import write_all

    if os.path.lexists(output):
        raise InputError("errors.exists", file=output)
    t = Catalogue(lang)
    write_all({Path(output): starter_config(t).encode()})
    print(t.plain("cli.wrote", files=[output]))
    return 0


def _schema() -> int:
    import reportgen.api  # noqa: F401 (enters the built-in tasks)
    from reportgen.storage.schema import schema

    sys.stdout.write(schema())
    return 0


ALL: dict[str, Callable[..., int]] = {
    "report": partial(_evaluate, "report"),
    "compare": partial(_evaluate, "compare"),
    "combine": _combine,
    "inspect": _inspect,
    "verify": _verify,
    "site": _site,
    "explain": _explain,
    "init": _init,
    "schema": _schema,
}
