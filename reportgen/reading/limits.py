"""How much is read before input is refused. All are far above real use; docs/input.md lists them."""

CLASSES = 20_000
GROUPS = 1_000
SAMPLES = 20
MODELS = 200
FEATURES = 500  # that are searched for slices
COLUMNS = 50_000
LABEL_LENGTH = 500
TEXT_LENGTH = 50_000  # characters in a cell of answers or references
REFERENCES = 1_000  # of one row
ID_LENGTH = 250
LINE_BYTES = 16 << 20
UNPACKED_BYTES = 1 << 30  # a workbook, or a gzipped file that cannot be streamed
SHEET_CELLS = 100_000_000
SPARSE_SHEET_CELLS = 4_000_000  # of a sheet that is mostly empty
SPARSE_CELLS = 200_000_000  # of a SciPy matrix, which is read as a dense one
COUNTED_ROWS = 10**15
HORIZON = 100_000  # steps ahead
