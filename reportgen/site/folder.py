"""The output folder: which files in it are the site's own, and replacing them safely.

The manifest holds the hash of each file that a build wrote. A file is the site's own only while it still has
that hash, so neither a wrong manifest nor a user's edit can lose anything.
"""

import hashlib
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from reportgen.errors import InputError
from reportgen.locks import holding
from reportgen.render.files import naming, no_empty_folders
from reportgen.site.paths import PATTERN

MANIFEST = ".reportgen-site.json"
_DRAFTS = ".reportgen-draft-"
# Path -> hash of its bytes -> the key of what they were made from. While files are being replaced, a path has
# both its old and its new hash.
Manifest = dict[Annotated[str, msgspec.Meta(pattern=PATTERN)], dict[str, str]]


@contextmanager
def claimed(root: Path) -> Iterator["Folder"]:
    """Another build into the folder waits for this one. A failed first build leaves no folder behind."""
    if root.exists() and not root.is_dir():
        raise InputError("site.errors.clash", file=str(root))
    # Folders go while the lock is still held, so never from under the next build.
    with ExitStack() as lock, no_empty_folders(root):
        lock.enter_context(holding(root))
        yield Folder(root)


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        for place in (root / "models", root / "runs"):
            if (place.exists() and not place.is_dir()) or place.is_symlink():
                raise InputError("site.errors.clash", file=str(place))
        self._own: Manifest = {}
        self._listed = self._manifest()
        for name, versions in self._listed.items():
            file = root / name
            if file.is_file() and not file.is_symlink() and (found := _hash(file.read_bytes())) in versions:
                self._own[name] = {found: versions[found]}

    def _manifest(self) -> Manifest:
        file = self.root / MANIFEST
        try:
            return msgspec.json.decode(file.read_bytes(), type=Manifest) if file.exists() else {}
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise InputError("site.errors.bad_manifest", file=str(file)) from None

    def own_files(self) -> set[Path]:
        root = self.root.resolve()
        return {root / name for name in self._own}

    def outdated(self, keys: Mapping[str, str]) -> list[str]:
        """The paths that must be made again. Refuses if any other file is in the place of one."""
        for name in keys:
            file = self.root / name
            if name not in self._own and (file.exists() or file.is_symlink()):
                raise InputError("site.errors.clash", file=str(file))
        return [name for name, key in keys.items() if key not in self._own.get(name, {}).values()]

    def publish(
        self, keys: Mapping[str, str], files: Iterable[tuple[str, bytes]], inputs: Collection[Path]
    ) -> None:
        """`keys` lists the whole site, with the front page last, and `files` gives the part that changed."""
        with self._drafting() as drafts:
            made: Manifest = {}
            staged: dict[str, Path] = {}
            for name, data in files:
                made[name] = {_hash(data): keys[name]}
                if made[name].keys() != self._own.get(name, {}).keys():
                    staged[name] = drafts / f"{len(staged)}.part"
                    with naming(self.root / name):
                        staged[name].write_bytes(data)
            if not made and self._listed == self._own and self._own.keys() == keys.keys():
                return
            either = {name: self._own.get(name, {}) | made.get(name, {}) for name in self._own | made}
            self._record(either, drafts)
            # New files, then those replaced, then the stale: at no moment does a link lead nowhere.
            for name in sorted(filter(staged.__contains__, keys), key=self._own.__contains__):
                (self.root / name).parent.mkdir(exist_ok=True)
                staged[name].replace(self.root / name)
            for name in self._own.keys() - keys.keys():
                if (self.root / name).resolve() not in inputs:
                    (self.root / name).unlink()
            self._record({name: made.get(name) or self._own[name] for name in keys}, drafts)

    def _record(self, manifest: Manifest, drafts: Path) -> None:
        draft = drafts / "manifest.part"
        with naming(self.root / MANIFEST):
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest, order="sorted")) + b"\n")
        draft.replace(self.root / MANIFEST)

    @contextmanager
    def _drafting(self) -> Iterator[Path]:
        """A place on the same disk for files in the making."""
        try:
            yield Path(tempfile.mkdtemp(prefix=_DRAFTS, dir=self.root))
        finally:
            # Those of a build that was killed go too.
            drafts = [place for place in self.root.glob(f"{_DRAFTS}*") if not place.is_symlink()]
            for part in [part for place in drafts for part in place.glob("*.part")]:
                part.unlink()
            for place in drafts:
                with suppress(OSError):
                    place.rmdir()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
