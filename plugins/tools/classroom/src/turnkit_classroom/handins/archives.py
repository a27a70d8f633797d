"""Lists folders and zip files alike, and unpacks them within one folder and within limits."""

import contextlib
import errno
import functools
import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import attrs

from turnkit import LimitReached, TurnkitError
from turnkit_classroom.machine import failure, stop_if_exhausted

MAX_MEGABYTES = 200
"""The most that one hand-in may unpack to."""
MAX_FILES = 10_000
"""The most files that one hand-in may unpack to."""
MAX_LISTED = 500_000
"""The most files in a whole download."""
MAX_DEPTH = 64
"""The deepest nesting of folders."""
CLUTTER = "hidden, or made by a tool"
"""The reason for skipping a member such as `.git` or `__pycache__`."""
UNPACKED = "unpacked beside itself; whatever was missing there is read from it"
"""The reason for skipping a download's zip file, which lies among its own unpacked folders."""
_TOOLS = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}
_UTF8_NAME = 0x800
"""The flag by which a zip file says that a member's name is in UTF-8."""
_MAX_PEEKED = 50_000_000
"""The size in bytes of the largest zip file that is looked into without unpacking it."""
_CHUNK_BYTES = 1_000_000
_BAD_NAME = {
    errno.EEXIST,
    errno.EILSEQ,
    errno.EINVAL,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
}
"""The errors that a file's own name can cause. Any other failure to write is the machine's."""


class NotOpened(TurnkitError):
    """A hand-in, or a zip file, can't be looked into. Nothing is known of the work inside."""


@attrs.frozen
class Member:
    """A file or a folder of a download."""

    parts: tuple[str, ...]
    """The member's folders within the download, and then its own name."""
    open: Callable[[], IO[bytes]] | None
    """Opens the file for reading. None for a folder, and for whatever is skipped."""
    path: Path | None = None
    """Where the member lies on disk, unless it is in a zip file."""
    skipped: str = ""
    """Why the member is not looked into, if it isn't."""

    @property
    def name(self) -> str:
        """The member's path within the download, with slashes."""
        return "/".join(self.parts)

    @property
    def file_name(self) -> str:
        """The member's own name, without its folders."""
        return self.parts[-1]

    @property
    def is_loose(self) -> bool:
        """Is this a file that lies in no folder?"""
        return self.open is not None and len(self.parts) == 1

    def below(self, levels: int) -> "Member":
        """Return the member as it is seen from so many folders further in."""
        return attrs.evolve(self, parts=self.parts[levels:])

    def named(self, *parts: str) -> "Member":
        """Return the same file under another path."""
        return attrs.evolve(self, parts=parts)

    def read(self, most: int) -> bytes:
        """Return the file's first bytes. A damaged file gives none, and is reported later."""
        if self.open is None:
            return b""
        try:
            with self.open() as file:
                return file.read(most)
        except Exception as error:  # Each compression has errors of its own.
            stop_if_exhausted(error, f"read {self.name}")
            return b""


def is_clutter(name: str) -> bool:
    """Is this the name of a hidden file, or of one that a tool leaves behind?"""
    if "_assignsubmission_" in name:  # A group in Moodle may be called ".NET".
        return False
    return name in _TOOLS or name.startswith((".", "~$"))


def is_zip(name: str) -> bool:
    """Is this the name of a zip file?"""
    return name.lower().endswith(".zip")


def in_folder(root: Path, enters: Callable[[str], bool] = lambda name: True) -> list[Member]:
    """Return all that lies below `root`. `enters` says which of its own folders to look into."""
    found: list[Member] = []
    waiting = [Member((), None, root)]
    while waiting:
        folder = waiting.pop()
        try:
            names = os.listdir(root.joinpath(*folder.parts))
        except OSError as error:
            stop_if_exhausted(error, f"list {folder.path}")
            if not folder.parts:
                raise TurnkitError(f"Can't read {root}: {error.strerror}.") from error
            found.append(attrs.evolve(folder, skipped=f"unreadable ({error.strerror})"))
            continue
        for name in names:
            member = _on_disk(root, (*folder.parts, name))
            found.append(member)
            is_folder = not (member.open or member.skipped)
            if is_folder and enters(member.parts[0]):
                waiting.append(member)
        if len(found) > MAX_LISTED:
            raise LimitReached(f"{root} holds over {MAX_LISTED:,} files. Name a folder inside it.")
    return sorted(found, key=lambda member: member.parts)


def _on_disk(root: Path, parts: tuple[str, ...]) -> Member:
    """Return the member for one path below `root`, with the reason if it must be skipped."""
    path = root.joinpath(*parts)
    if is_clutter(path.name):
        return Member(parts, None, path, CLUTTER)
    if os.path.isfile(path):
        if not os.access(path, os.R_OK):
            return Member(parts, None, path, "unreadable (Permission denied)")
        opener: Any = functools.partial(open, path, "rb")
        return Member(parts, opener, path)
    if not os.path.isdir(path):
        return Member(parts, None, path, "a broken link, or no ordinary file")
    if os.path.islink(path) and path.parent.resolve().is_relative_to(path.resolve()):
        return Member(parts, None, path, "a link to a folder above it")
    if len(parts) > MAX_DEPTH:
        return Member(parts, None, path, _too_deep())
    return Member(parts, None, path)


def _too_deep() -> str:
    """Return the reason for skipping a folder that is nested too deeply."""
    return f"over {MAX_DEPTH} folders deep, which is the limit"


@contextlib.contextmanager
def in_zip(path: Path) -> Iterator[list[Member]]:
    """Open a zip file, and give its members. They can be read until the `with` block ends."""
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        stop_if_exhausted(error, f"open {path.name}")
        cause = getattr(error, "strerror", None) or "it is not a whole zip file"
        raise NotOpened(f"Can't open {path.name}: {cause}. Get it again.") from error
    with archive:
        found = [_in_archive(archive, info) for info in archive.infolist()]
        yield sorted((member for member in found if member.parts), key=lambda member: member.parts)


def peek_into(member: Member) -> list[Member]:
    """Return the members of a small zip file, which need not lie on disk; none if damaged."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(member.read(_MAX_PEEKED)))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []
    found = [_in_archive(archive, info) for info in archive.infolist()[:MAX_FILES]]
    return [each for each in found if each.parts]


def with_zip_contents(members: list[Member]) -> list[Member]:
    """Return the members, and after them whatever their zip files hold."""
    found = list(members)
    for member in members:
        if is_zip(member.name):
            found += peek_into(member)
    return found


def _in_archive(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    """Return the member for one item of a zip file, with the reason if it must be skipped."""
    parts = _parts(info)
    for depth, part in enumerate(parts, 1):
        if is_clutter(part):
            return Member(parts[:depth], None, skipped=CLUTTER)
    if len(parts) > MAX_DEPTH + 1:
        return Member(parts[: MAX_DEPTH + 1], None, skipped=_too_deep())
    if info.filename.endswith(("/", "\\")):
        return Member(parts, None)
    return Member(parts, functools.partial(archive.open, info))


def _parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    """Return the folders and the name of a zip's item, without any `..` or drive letter.

    So no item can lead out of the folder that it is unpacked into, on any system.
    """
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name).replace(":", "_"))
    return tuple(part for part in parts if part.strip(". "))


class Unpacker:
    """Copies members into a folder, within the limits for one hand-in.

    It writes only plain files, and counts the bytes that it really writes, since a zip file may lie
    about its sizes.
    """

    def __init__(self) -> None:
        self.bytes_left = MAX_MEGABYTES * 1_000_000
        self.file_count = 0

    def unpack(self, members: Iterable[Member], folder: Path) -> list[Member]:
        """Write the files into `folder`, and return the members as they now lie there."""
        unpacked: dict[tuple[str, ...], Member] = {}
        for member in members:
            if member.open is None:
                unpacked[member.parts] = member
                continue
            self.file_count += 1
            if self.file_count > MAX_FILES:
                raise NotOpened(f"It holds over {MAX_FILES:,} files, which is the limit.")
            path = folder.joinpath(*member.parts)
            self._write(member.open, path)
            opener: Any = functools.partial(open, path, "rb")
            unpacked[member.parts] = Member(member.parts, opener, path)
        return list(unpacked.values())

    def _write(self, opener: Callable[[], IO[bytes]], path: Path) -> None:
        """Copy one file to `path`. Stop as soon as the hand-in passes its limit."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "wb") as target:
                for chunk in _chunks(opener, path.name):
                    self.bytes_left -= len(chunk)
                    if self.bytes_left < 0:
                        raise NotOpened(
                            f"It unpacks to over {MAX_MEGABYTES} MB, which is the limit."
                        )
                    target.write(chunk)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise failure(f"unpack {path.name}", error) from error
            raise NotOpened(f"Can't unpack {path.name}: {error.strerror}. Rename it.") from error


def _chunks(opener: Callable[[], IO[bytes]], name: str) -> Iterator[bytes]:
    """Yield a file's content piece by piece. Raises `NotOpened` if it can't be read."""
    try:
        with opener() as source:
            while chunk := source.read(_CHUNK_BYTES):
                yield chunk
    except Exception as error:  # Each compression has errors of its own.
        stop_if_exhausted(error, f"read {name}")
        cause = getattr(error, "strerror", None) or "it is damaged, or has a password"
        raise NotOpened(f"Can't unpack {name}: {cause}. Ask for it again.") from error
