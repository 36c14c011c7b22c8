"""What each command does. Heavy modules are imported here, so that help stays instant."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.api.settings import errors_told, make_options
from reportgen.errors import InputError
from reportgen.text.catalogue import Catalogue

CONFIG = "reportgen.toml"
GATE_FAILED = 1
SITE_OPTIONS = (
    "title",
    "metric",
    "profile",
    "explain",
    "digits",
    "decimal",
    "paper",
    "templates",
    "css",
    "locales",
)


def _evaluate(command: str, files: Sequence[str] = (), quiet: bool = False, **given: Any) -> int:
    from reportgen.charts.pool import drawing_ahead

    if "config" not in given and Path(CONFIG).is_file():
        given["config"] = CONFIG
    sources = [Path(file) for file in files]
    options = make_options(given)
    if options.output.config and not quiet:
        t = Catalogue(options.document.lang, locales=options.document.locales)
        print(t.plain("cli.config", file=options.output.config), file=sys.stderr)
    with errors_told(options.document.lang, options.document.locales):
        if not sources and not options.reading.cells:
            raise InputError("errors.no_input", command=command)
        if not options.output.output:
            options = options.changed(output=(_default_output(command, sources),))
        pages = [
            Path(path) for path in options.output.output if Path(path).suffix.lower() in (".html", ".pdf")
        ]
        with drawing_ahead() if pages else nullcontext():
            from reportgen.api.run import compare_files, report_files
            from reportgen.cli.progress import progress_on

            with progress_on(sources, options, quiet) as progress:
                result = (report_files if command == "report" else compare_files)(sources, options, progress)
                written = result.save()
        from reportgen.cli import summary

        summary.show(result.data, options.presentation, written, quiet=quiet)
    if options.output.open:
        import typer

        typer.launch(str((pages or written)[0]))
    return 0 if result.passed else GATE_FAILED


def _default_output(command: str, sources: Sequence[Path]) -> str:
    if command == "compare" and len(sources) > 1:
        return "comparison.html"
    if not sources or str(sources[0]) == "-":
        return "report.html"
    source = Path(os.path.abspath(sources[0]))  # noqa: PTH100 (Path.resolve would follow links)
    # The reader skips a name that starts with _, so it may stand among the parts of a data set.
    return "_" * (source == Path.cwd()) + Path(source.name.removesuffix(".gz")).stem + ".html"


def _site(
    results: Sequence[str] = (),
    output: str = "public",
    lang: Sequence[str] = ("en",),
    pdf: bool = False,
    **given: Any,
) -> int:
    from reportgen.site import build_site

    if not results:
        raise InputError("errors.no_input", command="site")
    options = make_options(given | {"lang": lang[0]})
    built = build_site(
        [Path(path) for path in results], Path(output), options.presentation, languages=lang, pdf=pdf
    )
    t = Catalogue(options.document.lang, locales=options.document.locales)
    print(
        t.plain(
            "cli.site.done", runs=built.runs, rendered=built.rendered, file=str(Path(output, "index.html"))
        )
    )
    return 0


def _explain(metric: str | None = None, **given: Any) -> int:
    from reportgen.cli import explain

    explain.show(metric, make_options(given).presentation)
    return 0


def _init(output: str = CONFIG, lang: str = "en") -> int:
    from reportgen.cli.starter import starter_config
    from reportgen.render.files import write_all

    if Path(output).exists():
        raise InputError("errors.exists", file=output)
    t = Catalogue(lang)
    write_all({Path(output): starter_config(t).encode()})
    print(t.plain("cli.wrote", files=[output]))
    return 0


def _schema() -> int:
    from reportgen.results.schema import schema

    sys.stdout.write(schema())
    return 0


ALL: dict[str, Callable[..., int]] = {
    "report": partial(_evaluate, "report"),
    "compare": partial(_evaluate, "compare"),
    "site": _site,
    "explain": _explain,
    "init": _init,
    "schema": _schema,
}
