"""`read_text`, on files as Notepad, PowerShell and Excel save them."""

import pytest

from support import write
from turnkit import TurnkitError
from turnkit.toolkit import read_text

pytestmark = pytest.mark.usefixtures("samples")

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
TEXTS = [
    "José",
    "Müller",
    "é",
    "Ü,Ö,Ä",
    "½ ±°§",
    "“Œuvre” €5",
    "Ñandú;Søren;Weiß\n",
    "a+b-c +AGE-",
    "1",
]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_and_long_files(encoding):
    rows = "ada,1\n" * 50_000
    for text in [*TEXTS, "José,1\nMüller,2\n" * 500, rows + "José"]:
        path = write("f.txt", text.replace("\n", "\r\n").encode(encoding))
        assert read_text(path, 10) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_and_without_its_mark(encoding):
    for mark in ("\ufeff", ""):
        assert read_text(write("f.txt", f"{mark}José,4,4\r\n".encode(encoding)), 1) == "José,4,4\n"


def test_an_empty_file_and_the_mark_that_copy_appends():
    assert read_text(write("f.txt", b""), 1) == ""
    assert (
        read_text(write("f.txt", "José\r\nMüller\r\n\x1a".encode("cp1252")), 1) == "José\nMüller\n"
    )


def test_a_picture_is_refused():
    with pytest.raises(TurnkitError, match="Save it as UTF-8"):
        read_text(write("f.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))), 1)
