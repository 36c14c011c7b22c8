"""The saved result that is to be checked, from a JSON file or from inside a PDF."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

from reportgen.api.verification.pages import Pdf, read_pdf
from reportgen.errors import InputError
from reportgen.frozen import Frozen
from reportgen.results.comparison import Comparison
from reportgen.results.source import InputFile, Run
from reportgen.storage.migrations import Tree, migrated
from reportgen.storage.saving import result_hash
from reportgen.storage.stored import Stored, converted, decoded, models_of


class Claim(Frozen):
    name: str
    tree: Tree  # the JSON in the present format, with any keys that no type knows
    result: Stored
    run: Run
    format: int  # in which its figures were first stored
    sha256: str
    pdf: Pdf | None

    @property
    def anonymous(self) -> bool:
        return not self.run.time

    @property
    def in_memory(self) -> bool | None:
        """Whether its data came from Python. None for an anonymous result, which does not tell."""
        if self.anonymous:
            return None
        from_python = [file.name == "data" for file in input_files(self.result)]
        return not self.run.command and (any(from_python) or not from_python)


def input_files(result: Stored) -> list[InputFile]:
    return [file for model in models_of(result).values() if model.source for file in model.source.files]


def side_files(result: Stored) -> dict[str, InputFile]:
    """Returns the other files that a result draws on, by option: "history", or "history 2"."""
    sources = [model.source for model in models_of(result).values() if model.source]
    training_file = next((source.train for source in sources if source.train), None)
    train = {"train": training_file} if training_file else {}
    if isinstance(result, Comparison):
        return train | _training_files(result, "history") | _training_files(result, "search")
    files = {
        "history": result.history and result.history.file,
        "search": result.search and result.search.file,
        "baseline": next((gate.baseline for gate in result.gates if gate.baseline), None),
    }
    return train | {option: file for option, file in files.items() if file and file.name}


def _training_files(comparison: Comparison, option: str) -> dict[str, InputFile]:
    """Returns the models' files that the command gave to the option, in the command's order."""
    command = comparison.run.command if comparison.run else ()
    names = [name for word, name in pairwise(command) if word == f"--{option}"]
    records = [getattr(model, option) for model in comparison.models.values()]
    files = [record.file for record in records if record and record.file and record.file.name in names]
    files.sort(key=lambda file: names.index(file.name))
    return {f"{option} {number}": file for number, file in enumerate(files, 1)}


def read_claim(path: Path) -> Claim:
    """Returns the saved result in a JSON file or a PDF, as a tree and as a record."""
    content, name = path.read_bytes(), str(path)
    pdf = read_pdf(content, name) if content.startswith(b"%PDF") else None
    if pdf:
        content = pdf.result
    try:
        stored = json.loads(content, object_pairs_hook=_without_repeated_keys)
        tree = migrated(stored)
        # Not `decoded`, which refuses parts that no longer fit together: such an edit is to be named.
        result = converted(tree)
    except (ValueError, AttributeError, RecursionError) as error:
        decoded(content, name)  # its errors say more, as of a newer format
        raise InputError("errors.damaged_result", file=name, detail=str(error)) from None
    if result.run is None or not models_of(result):
        raise InputError("errors.damaged_result", file=name, detail="$.models" if result.run else "$.run")
    first_format = result.run.first_format or stored["format"]
    return Claim(name, tree, result, result.run, first_format, result_hash(content), pdf)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Tree:
    """Returns the pairs as a dict, and raises on a repeated key: a reader might see its unchecked value."""
    tree = dict(pairs)
    if len(tree) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(key)
    return tree
