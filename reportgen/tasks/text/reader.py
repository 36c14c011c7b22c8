"""From loaded columns to the scored rows of a model's texts."""

import ast
import re
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from reportgen.errors import InputError
from reportgen.reading import declared, limits
from reportgen.reading.readers import LoadedPlans, class_option
from reportgen.reading.values.data import PENDING, TRUTH, ColumnRole, Loaded
from reportgen.reading.values.dataset import Dataset
from reportgen.reading.values.joins import share_incomplete
from reportgen.reading.values.rows import SharedColumns
from reportgen.settings.reading import ReadOptions
from reportgen.tasks.text import scripts
from reportgen.tasks.text.data import SEPARATOR, TextData
from reportgen.tasks.text.result import Kind

_SHORT_WORDS = 4  # the longest median reference that is a short answer
_ESCAPE = r"""\\[\\'"nrt]|\\x[0-9a-f]{2}|\\u[0-9a-fA-F]{4}"""
_QUOTED = rf"""(?:'(?:[^'\\\n\r\x00]|{_ESCAPE})*'|"(?:[^"\\\n\r\x00]|{_ESCAPE})*")"""
# A list of texts as Python, NumPy or JSON writes it.
_LIST = rf"^\[\s*(?:(?:{_QUOTED})[\s,]*)*\]$"

prediction_fingerprints = declared.prediction_fingerprints


def assemble(read: LoadedPlans, options: ReadOptions, *, add_up: bool) -> list[TextData]:
    """Returns each model's rows, with every row's terms of every metric."""
    if option := class_option(options) or (options.ignore and "--ignore"):
        raise InputError("plugins.errors.not_for_task", option=option, task="text")
    for dataset, loaded, _ in read:
        _refuse_long_texts(dataset, loaded)
        if TRUTH in loaded.data and options.date:
            loaded.data[PENDING] = (loaded.data[TRUTH].str.strip_chars() == "").to_numpy()
    share_incomplete([loaded for _, loaded, _ in read])
    assembled = []
    for dataset, loaded, models in read:
        shared = SharedColumns(dataset, dataset.complete(loaded))
        for index, model in enumerate(models):
            pred = ColumnRole("pred", index)
            rows = _scored(shared, pred) if TRUTH in loaded.data else _unreferenced(shared, pred)
            slots = {"truth": _reference_roles(loaded), "pred": [pred] if pred in loaded.data else []}
            named = {role: tuple(map(dataset.column_name, slots[role])) for role in slots}
            source = shared.source(named, None, truth_fingerprint(rows, keep_case=True), shared.log)
            assembled.append(
                replace(rows, name=model.name, source=source, findings=tuple(shared.log.findings))
            )
    return assembled


def truth_fingerprint(rows: TextData, *, keep_case: bool) -> str:
    """Returns the test set's hash, or "" if it has no references, questions or ids to be known by."""
    is_known = rows.ids is not None or any(rows.columns["truth"])
    return declared.truth_fingerprint(rows, keep_case=keep_case) if is_known else ""


def _reference_roles(loaded: Loaded) -> list[ColumnRole]:
    return [slot for slot in loaded.data if slot.role in ("truth", "reference")]


def _refuse_long_texts(dataset: Dataset, loaded: Loaded) -> None:
    """Raises for a text past the limit, since aligning two takes time by the product of their lengths."""
    for slot in loaded.data if TRUTH in loaded.data else ():
        if slot.role in ("truth", "reference", "pred"):
            column = dataset.column(slot)
            is_long = column.texts.str.len_chars() > limits.TEXT_LENGTH
            if is_long.any():
                raise InputError(
                    "text.errors.long", limit=limits.TEXT_LENGTH, **column.place(is_long.arg_true()[0])
                )


def _unreferenced(shared: SharedColumns, pred: ColumnRole) -> TextData:
    """Returns rows that have no references, and so only the scores that `--measure` names."""
    blank = pl.Series([""] * shared.loaded.height)
    questions, answers = (
        _cleaned(shared.loaded.data.get(slot, blank)) for slot in (ColumnRole("question"), pred)
    )
    columns = {"truth": questions.to_numpy(), "pred": answers.to_numpy()}
    return TextData(columns, kind="unreferenced", **shared.sides)


def _scored(shared: SharedColumns, pred: ColumnRole) -> TextData:
    """Returns one model's rows, scored against their references."""
    from reportgen.tasks.text import scoring  # loads sacreBLEU

    answers, references = _answers_and_references(shared, pred)
    joined = references.list.join(SEPARATOR)
    tokenizer = scripts.bleu_tokenizer(joined)
    statistics = scoring.row_statistics(answers, references, tokenizer, shared.dataset.part.scan.scoring)
    splits_characters = tokenizer != "13a"
    sides: dict[str, Any] = shared.sides | {"statistics": shared.sides["statistics"] | statistics}
    return TextData(
        {"truth": joined.to_numpy(), "pred": answers.to_numpy()},
        kind=_kind(references.list.first(), splits_characters),
        splits_characters=splits_characters,
        signatures=scoring.signatures(tokenizer, references),
        **sides,
    )


def _kind(references: pl.Series, splits_characters: bool) -> Kind:
    """Returns whether the references are short answers or sentences, by their median number of words."""
    lengths = scripts.words(references).list.len().to_numpy()
    median = np.median(lengths[lengths > 0]) if lengths.any() else 0
    if splits_characters:
        return "short" if median <= 2 * _SHORT_WORDS else "unspaced"
    return "short" if median <= _SHORT_WORDS else "long"


def _answers_and_references(shared: SharedColumns, pred: ColumnRole) -> tuple[pl.Series, pl.Series]:
    """Returns a text and a list of texts for each row. Where answers are lists too, lists are plain text."""
    data = shared.loaded.data
    columns = [data[slot] for slot in _reference_roles(shared.loaded)]
    answers = _unlisted(data[pred])
    if answers.str.contains(SEPARATOR, literal=True).any():
        if data[pred].str.contains(SEPARATOR, literal=True).any():
            column = shared.dataset.column(pred)
            raise InputError("text.errors.several_answers", file=column.scan.file, column=column.name)
        answers = data[pred]
    else:
        columns = list(map(_unlisted, columns))
    references = _reference_lists(columns)
    if (references.list.len() > limits.REFERENCES).any():
        raise InputError("text.errors.many_references", file=shared.dataset.file, limit=limits.REFERENCES)
    return _cleaned(answers), references


def _reference_lists(columns: list[pl.Series]) -> pl.Series:
    """Returns each row's references that are not blank; or one blank text, if it has no reference yet."""
    joined = _cleaned(pl.select(pl.concat_str(columns, separator=SEPARATOR)).to_series())
    text = pl.element().str.strip_chars()
    filled = joined.str.split(SEPARATOR).list.eval(text.filter(text != ""))
    return filled.list.join(SEPARATOR).str.split(SEPARATOR)  # an empty list becomes [""]


def _unlisted(texts: pl.Series) -> pl.Series:
    """Returns the column with each printed list's items joined, if all its cells are such lists."""
    if not (texts.str.contains(_LIST) | (texts == "")).all():
        return texts
    items = ([ast.literal_eval(item) for item in re.findall(_QUOTED, cell)] for cell in texts.to_list())
    # JSON writes a character such as an emoji as two halves.
    joined = (SEPARATOR.join(listed).encode("utf-16", "surrogatepass") for listed in items)
    return pl.Series([text.decode("utf-16", "replace") for text in joined], dtype=pl.String)


def _cleaned(texts: pl.Series) -> pl.Series:
    """Returns the texts trimmed, in Unicode NFC."""
    return texts.str.normalize("NFC").str.strip_chars()
