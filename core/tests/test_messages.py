"""The messages between a referee and a worker."""

import json
import pickle

import pytest

from turnkit._runner import replies, requests


@pytest.mark.parametrize(
    ("message", "data"),
    [
        (replies.Chosen('é"\n', {}), ["Chosen", 'é"\n', {}]),
        (replies.Chosen("4", {"value": 1}), ["Chosen", "4", {"value": 1}]),
        (replies.Forked(7), ["Forked", 7]),
        (replies.Reaped(None), ["Reaped", None]),
        (replies.AskLine(), ["AskLine"]),
    ],
)
def test_a_workers_message_is_one_line_of_json(message, data):
    line, rest = replies.encode(message).split(b"\n")
    assert (json.loads(line), rest) == (data, b"")
    decoded = replies.decode(line)
    assert (type(decoded), decoded) == (type(message), message)


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"7",
        b"[]",
        b'["Unknown"]',
        b'["Chosen"]',
        b'["Chosen", 4, {}]',
        b'["Done", 1]',
        b"[[]]",
        b"[" * 10**5,
        pickle.dumps(replies.Done()),
    ],
    ids=range(10),
)
def test_anything_else_is_refused(line):
    with pytest.raises(ValueError):
        replies.decode(line)


def test_a_request_that_arrives_in_pieces_is_read_to_its_end_and_no_further():
    data = requests.encode(requests.Settle("x" * 1000))
    for length in range(1, len(data)):
        assert 0 < requests.missing_bytes(data[:length]) <= len(data) - length
    assert requests.missing_bytes(data) == 0
    assert requests.decode(data).conclusion == "x" * 1000
