"""An input's bytes: a file, a pipe or standard input, gzipped or not."""

import codecs
import gzip
import hashlib
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reportgen.errors import InputError
from reportgen.reading import cells, limits
from reportgen.results.source import InputFile


class Input:
    """One file, or standard input. A pipe is read at once, so that it can be gone through again."""

    def __init__(self, source: str | Path) -> None:
        self.path = Path(source)
        is_stdin = str(source) == "-"
        self.name = "stdin" if is_stdin else cells.clean(os.fsencode(self.path.name).decode(errors="replace"))
        self._piped: bytes | None = None
        self.ends_mid_line = False  # known once `lines` has reached the end
        with self._as_input_errors():
            if is_stdin:
                self._piped = sys.stdin.buffer.read() if sys.stdin else b""
            elif not self.path.is_file():
                self._piped = self.path.read_bytes()
            with self._raw_stream() as stream:
                self._gzipped = stream.read(2) == b"\x1f\x8b"
        unzipped = Path(self.name[:-3] if self.name.lower().endswith(".gz") else self.name)
        self.stem, self.suffix = unzipped.stem, unzipped.suffix.lower()
        with self.opened() as stream:
            self.start = stream.read(4096)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        """Yields a stream of the bytes, unzipped."""
        with self._as_input_errors(), self._raw_stream() as stream:
            yield gzip.GzipFile(fileobj=stream) if self._gzipped else stream

    def whole(self) -> Path | bytes:
        """Returns the path if a library can read the file as it is, and otherwise its bytes."""
        return self.path if self._piped is None and not self._gzipped else self.content()

    def content(self) -> bytes:
        """Returns all the bytes, unzipped. Raises if they unpack to more than the limit."""
        with self.opened() as stream:
            content = stream.read(limits.UNPACKED_BYTES + 1 if self._gzipped else -1)
        if self._gzipped and len(content) > limits.UNPACKED_BYTES:
            raise self.too_large()
        return content

    def utf8(self, encoding: str | None, size: int) -> Iterator[bytes]:
        """Yields the text as UTF-8, in pieces of about this size."""
        with self.opened() as stream:
            if encoding is None:
                if self.start.startswith(codecs.BOM_UTF8):
                    stream.read(len(codecs.BOM_UTF8))
                yield from iter(lambda: stream.read(size), b"")
                return
            try:
                text = io.TextIOWrapper(stream, encoding, errors="replace")
                for piece in iter(lambda: text.read(size), ""):
                    yield piece.removeprefix("\ufeff").encode(errors="replace")
            except (LookupError, UnicodeError):
                raise InputError("reading.errors.bad_encoding", file=self.name, encoding=encoding) from None

    def lines(self, encoding: str | None, size: int) -> Iterator[bytes]:
        """Yields blocks of whole lines, each ended by LF or CRLF."""
        rest = b""
        for piece in self.utf8(encoding, size):
            # A final CR waits for the next piece, which may open with its LF.
            end = max(piece.rfind(b"\n"), piece.rfind(b"\r", 0, -1)) + 1
            if end:
                block = _without_lone_cr(b"".join((rest, memoryview(piece)[:end])))
                yield self._within_limit(_without_boms(block))
            rest = self._within_limit(piece[end:] if end else rest + piece)
        if rest:
            self.ends_mid_line = not rest.endswith(b"\r")
            yield _without_boms(_without_lone_cr(rest + b"\n"))

    def _within_limit(self, text: bytes) -> bytes:
        """Returns the text, or raises if a line of it is too long."""
        start = 0
        while len(text) - start > limits.LINE_BYTES:
            start = text.rfind(b"\n", start, start + limits.LINE_BYTES + 1) + 1
            if not start:
                raise InputError("reading.errors.long_line", file=self.name, limit=limits.LINE_BYTES >> 20)
        return text

    def described(self) -> InputFile:
        """Returns the file's name, size and SHA-256."""
        with self._as_input_errors(), self._raw_stream() as stream:
            digest = hashlib.file_digest(stream, "sha256")
            return InputFile(self.name, stream.seek(0, os.SEEK_END), digest.hexdigest())

    def damaged(self, kind: str) -> InputError:
        return InputError("reading.errors.damaged", file=self.name, kind=kind)

    def too_large(self) -> InputError:
        return InputError("reading.errors.too_large", file=self.name, limit=limits.UNPACKED_BYTES >> 20)

    def _raw_stream(self) -> io.BufferedReader | io.BytesIO:
        return self.path.open("rb") if self._piped is None else io.BytesIO(self._piped)

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise self.damaged("gzip") from None
        except FileNotFoundError:
            raise InputError("reading.errors.no_file", file=str(self.path)) from None
        except OSError as error:
            detail = error.strerror or str(error)
            raise InputError("reading.errors.cannot_open", file=str(self.path), detail=detail) from None


def _without_boms(lines: bytes) -> bytes:
    """Returns the lines without the byte-order marks that open them where files were joined end to end."""
    if codecs.BOM_UTF8[:1] not in lines:  # one byte is found many times more quickly than three
        return lines
    return lines.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")


def _without_lone_cr(block: bytes) -> bytes:
    """Returns the block with LF for the line ends of old Macs."""
    if b"\r" not in block or block.count(b"\r") == block.count(b"\r\n"):
        return block
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def expanded(source: str | Path) -> list[str | Path]:
    """Returns a folder's part files, as Spark and Dask write them, or else the source alone."""
    if not os.path.isdir(source):  # noqa: PTH112 (unlike Path.is_dir, it never raises)
        return [source]
    parts: list[Path] = [path for path in Path(source).glob("[!._]*") if path.is_file()]
    if not parts:
        raise InputError("reading.errors.empty", file=str(source))
    parts.sort(key=lambda path: cells.natural_order(path.name))
    return [*parts]
