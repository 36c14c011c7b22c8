"""Where a result came from."""

from datetime import UTC, datetime

from reportgen.results.base import Note, Record
from reportgen.settings.run import Card

# The note that several of the input's rows were evaluated as one.
JOINED = "plugins.joined"


class InputFile(Record):
    name: str  # never its folder
    size: int
    sha256: str


class Source(Record):
    """How the input was read."""

    files: tuple[InputFile, ...] = ()
    # Role (truth, pred, score, id, count, weight, by, fold, cluster) -> the columns that play it.
    columns: dict[str, tuple[str, ...]] = {}
    rows_read: int = 0
    rows_dropped: int = 0
    threshold: float | None = None  # set when predictions were made from a score
    threshold_given: bool = False  # by the user, in place of the usual 0.5
    # Identifies the test set, from the truth alone: equal for any model, file format or class coding.
    fingerprint: str = ""
    notes: tuple[Note, ...] = ()
    # Identifies the model's output whatever the options, the names and the order of the rows: a fingerprint
    # of each kind of output (scores, labels, values), the most telling first. Empty before format 3.
    predictions: dict[str, str] = {}
    train: InputFile | None = None  # of --train
    emptied_groups: bool = False  # some group is absent, because all its rows were dropped

    @property
    def low_is_positive(self) -> bool:
        """Then scores and thresholds are stored with their sign reversed, and printed as in the file."""
        return any(note.code == "low_is_positive" for note in self.notes)


def cut_note(label: str, threshold: float, replaced: bool, low_is_positive: bool) -> Note:
    """Returns the note on how a score gave the predictions, which may have `replaced` the file's."""
    code = ("replaced" if replaced else "predicted") + "_low" * low_is_positive
    return Note(code, {"label": label, "threshold": 0 - threshold if low_is_positive else threshold})


class Run(Record):
    """What is needed to name, order and reproduce a run."""

    model: str
    time: str  # ISO 8601, UTC; empty when anonymous
    dataset: str = ""
    label: str = ""
    tags: dict[str, str] = {}
    seed: int = 0
    settings: dict[str, str | int | float | bool | list[str]] = {}
    command: tuple[str, ...] = ()
    versions: dict[str, str] = {}
    card: Card = Card()
    reopened: bool = False  # the figures were taken from a saved result, not computed from the data
    first_format: int | None = None  # of a result that was saved in an older format, and opened again

    @property
    def moment(self) -> datetime | None:
        if not self.time:
            return None
        time = datetime.fromisoformat(self.time)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
