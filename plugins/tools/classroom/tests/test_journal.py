"""The journal keeps what an interrupted run has marked, and never stops a run by itself."""

import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from turnkit import MachineError
from turnkit_classroom.journal import Entry, Journal
from turnkit_classroom.results import Mistake, Result

MISTAKE = Mistake(10, ("3", "3"), "1", ["2"], "not a best move", place="10")
ENTRY = Entry("k", Result("Zoë", "a.py:f", mark=89.8, mistakes=[MISTAKE]), True, ["a.py"])


def test_an_entry_comes_back_whole_and_the_latest_wins():
    assert Journal("j").get("k") is None
    assert not Path("j").exists()
    Journal("j").add(Entry("k", Result("old", ""), False, None))
    Journal("j").add(ENTRY)
    assert (Journal("j").get("k"), Journal("j").get("other")) == (ENTRY, None)


def test_a_run_that_dies_while_writing_loses_no_earlier_entry():
    Journal("j").add(ENTRY)
    dies = """
import os, sqlite3
connection = sqlite3.connect("j")
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE entries SET entry = ?", ["x" * 1_000_000])
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", dies], check=True)
    assert Path("j-journal").exists()
    assert Journal("j").get("k") == ENTRY


def test_a_damaged_file_or_a_missing_folder_is_no_error():
    Path("j").write_text("This is no database. " * 20)
    for journal in (Journal("j"), Journal("absent/j")):
        journal.add(ENTRY)
        assert journal.get("k") is None


def test_a_full_disk_is_the_machines_failure(monkeypatch):
    def connect_to_full_disk(path, connect=sqlite3.connect):
        connection = connect(path)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_to_full_disk)
    with pytest.raises(MachineError, match="disk is full"):
        Journal("j").add(ENTRY)
