"""A source reads the same in each encoding that editors save."""

import pytest

from stress.encoding import decode_source


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949"]
)
@pytest.mark.parametrize("text", ['print("예")', "// 입력\nint main() {}", "1", ""])
def test_even_a_short_source_keeps_its_text(text, encoding):
    assert decode_source(text.encode(encoding)) == text


def test_another_legacy_encoding_keeps_its_code():
    assert decode_source("// café \nint n;".encode("cp1252")).endswith("\nint n;")
