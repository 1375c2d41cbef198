"""However an editor saved a text, its clean copy is the same."""

from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from popzero.core import encoding
from problems.test_case_files import SAVED


@given(
    st.lists(st.text("aé😀 ", max_size=4), max_size=5),
    st.sampled_from(sorted(SAVED)),
    st.integers(4, 9),
)
def test_any_way_of_saving_is_undone(tmp_path_factory, lines, way, chunk):
    folder = tmp_path_factory.getbasetemp()
    clean = "".join(f"{line}\n" for line in lines).encode()
    (folder / "saved").write_bytes(SAVED[way](clean))
    with mock.patch.object(encoding, "_CHUNK", chunk):
        assert encoding.clean_copy(folder / "saved", folder / "spare").read_bytes() == clean


@pytest.mark.parametrize("chunk", [4, 5, 99])
@pytest.mark.parametrize(
    ("saved", "keep_spacing", "clean"),
    [
        (b"123\r\n4\r\n", False, b"123\n4\n"),
        (b"1\r\r2\r\r", False, b"1\n\n2\n\n"),
        (b"123\n456\r\n", False, b"123\n456\n"),
        (b"\xef\xbb\xbf1\r\n2", True, b"1\r\n2"),
    ],
)
def test_line_ends_of_an_expected_output(tmp_path, saved, keep_spacing, clean, chunk):
    (tmp_path / "saved").write_bytes(saved)
    with mock.patch.object(encoding, "_CHUNK", chunk):
        copy = encoding.clean_copy(tmp_path / "saved", tmp_path / "spare", keep_spacing)
    assert copy.read_bytes() == clean
