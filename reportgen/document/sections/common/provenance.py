"""Where the figures came from, and the command that gives them again."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reportgen.document.context import Context, paragraph
from reportgen.document.declaring import section
from reportgen.document.front import written_date
from reportgen.document.model.blocks import Block, Prose
from reportgen.language.rich import Text, code, joined, literal, ref
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation
from reportgen.results.source import JOINED, InputFile, Run
from reportgen.settings import INPUT_PATHS, flag
from reportgen.storage.saving import result_hash

_MOST_FILES = 12
_LINE_LENGTH = 76
Entry = tuple[str | Text, str | Text]


@section("provenance", Evaluation, Comparison)
def write(ctx: Context, result: Evaluation | Comparison) -> Iterator[Block]:
    run = result.run
    if run is None:
        return
    models: Mapping[str, Evaluation] = result.models if isinstance(result, Comparison) else {"": result}
    sources = [model.source for model in models.values() if model.source]
    files = list(dict.fromkeys(file for source in sources for file in (*source.files, source.train) if file))
    shown = ctx.at_most(files, _MOST_FILES)
    in_memory = bool(run.time and not run.command)  # an anonymous result has neither
    entries = [
        *(
            entry
            for number, file in enumerate(shown, 1)
            for entry in _file_entries(ctx, file, number, in_memory)
        ),
        *_row_count_entries(ctx, models),
        *_run_entries(ctx, run),
        *([(_label(ctx, "digest"), code(result_hash(ctx.record)))] if ctx.record else []),
    ]
    yield ctx.heading("provenance", "audit.provenance.heading")
    yield paragraph(
        ctx.t("audit.provenance.intro", table=ref("provenance-record")),
        ctx.t("audit.provenance.reopened") if run.reopened else None,
        ctx.t("audit.provenance.checksum") if files and not in_memory else None,
        ctx.t(f"audit.provenance.{'attached' if ctx.attaches else 'not_attached'}", name=ctx.attachment),
    )
    heads = "report.reading.item", "audit.provenance.record"
    cut = ctx.cut("audit.provenance.cut", shown, files)
    yield ctx.table("provenance-record", "audit.provenance.caption", heads, entries, cut, align="ll")
    if ctx.anonymous or not run.command:
        yield ctx.say("audit.provenance.in_memory" if in_memory else "audit.provenance.withheld")
        return
    command = _wrapped([*run.command, *_presentation_options(ctx, run)])
    one_line = ctx.t("audit.provenance.one_line") if "\n" in command else None
    yield paragraph(ctx.t("audit.provenance.command"), one_line)
    yield Prose(literal(command), "code")


def _label(ctx: Context, key: str) -> Text:
    return ctx.t(f"audit.provenance.{key}")


def _file_entries(ctx: Context, file: InputFile, number: int, in_memory: bool) -> Iterator[Entry]:
    name = f"#{number}" if ctx.anonymous else file.name
    if in_memory:
        yield _label(ctx, "data"), code(file.sha256)
        return
    yield _label(ctx, "file"), ctx.t("audit.provenance.sized", name=name, size=file.size)
    yield "SHA-256", code(file.sha256)


def _row_count_entries(ctx: Context, models: Mapping[str, Evaluation]) -> Iterator[Entry]:
    """Yields how many rows were read and used. Models that were read alike share one line."""
    tallies: dict[Text, list[str]] = {}
    for name, model in models.items():
        if source := model.source:
            read, summary = source.rows_read or model.n, model.sample_summary
            cases = sum(sample.n for sample in model.samples.values()) or model.n
            # Rows that are ignored, or have no truth yet, are left out too.
            kept = min(read - source.rows_dropped, cases)
            key = "audit.provenance.tally" if kept == cases else "audit.provenance.tally_counted"
            text = ctx.t(key, read=read, dropped=read - kept, kept=kept, n=cases)
            if any(note.code == JOINED for note in source.notes):
                text = ctx.t("plugins.joined_tally", read=read, dropped=source.rows_dropped, n=cases)
            if summary:
                share = ctx.t("audit.provenance.of_sample", n=model.n, sample=ctx.quoted(summary.headline))
                text = joined([text, share], "; ")
            tallies.setdefault(text, []).append(name)
    for text, names in tallies.items():
        yield _label(ctx, "rows"), text if len(tallies) == 1 else joined([ctx.quoted_list(names), text], ": ")


def _run_entries(ctx: Context, run: Run) -> Iterator[Entry]:
    settings = [_setting(name, value) for name, value in run.settings.items() if name != "seed"]
    yield _label(ctx, "settings"), code("; ".join(settings)) if settings else _label(ctx, "defaults")
    yield _label(ctx, "seed"), str(run.seed)
    yield _label(ctx, "versions"), ", ".join(f"{name} {version}" for name, version in run.versions.items())
    if ctx.anonymous or not (time := run.moment):
        return
    yield _label(ctx, "time"), f"{written_date(ctx.t, time)}, {time:%H:%M:%S} UTC"
    if run.tags:
        yield _label(ctx, "tags"), ", ".join(_tag_words(run))


def _setting(name: str, value: object) -> str:
    """Returns a setting as a line of `reportgen.toml`."""
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"


def _wrapped(words: Sequence[str]) -> str:
    """Returns the command broken into continued lines, so that it still runs when copied from a page."""
    parts = [""]
    for word in words:
        if word.startswith("--"):
            parts.append("")
        parts[-1] += " " + _quoted(word)
    lines = [parts[0].lstrip()]
    for part in parts[1:]:
        if len(lines[-1] + part) > _LINE_LENGTH:
            lines.append(" ")
        lines[-1] += part
    return " \\\n".join(lines)


def _quoted(word: str) -> str:
    """Returns the word in double quotes, which every shell takes, unless bash would expand it."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!]|\\(\\|$)', word) else f'"{word}"'


def _tag_words(run: Run) -> list[str]:
    return [f"{name}={value}" if value else name for name, value in run.tags.items()]


def _option_words(name: str, value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    return [word for item in items for word in ([flag(name)] if item is True else [flag(name), str(item)])]


def _presentation_options(ctx: Context, run: Run) -> list[str]:
    """Returns the options that shape the document. As with the inputs, no folder is given away."""
    names = {"dataset": run.dataset, "run": run.label, "tag": _tag_words(run)}
    words = [word for name, value in names.items() if value for word in _option_words(name, value)]
    for name, value in ctx.given.items():
        words += _option_words(name, Path(value).resolve().name if name in INPUT_PATHS else value)
    return words
