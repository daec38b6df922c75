"""Reading the files that people save: any common encoding, any line ending."""

from pathlib import Path

from stress.encoding import unicode_encoding
from stress.errors import StressError

MAX_CASE_BYTES = 64 * 2**20

_SPACES = "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000"
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_PASTED = str.maketrans(_SPACES, " " * len(_SPACES), _INVISIBLE)


def read_text(path: Path, limit: int = MAX_CASE_BYTES) -> str:
    """The file's text with plain spaces and line feeds. More than `limit` bytes are refused."""
    try:
        too_large = path.stat().st_size > limit
        if not too_large:
            with path.open("rb") as file:
                data = file.read(limit + 1)  # a pipe has no size to ask for
            too_large = len(data) > limit
    except FileNotFoundError:
        raise StressError("no such file", "Check the path.", str(path)) from None
    except OSError as error:
        cause = f"cannot read it: {error.strerror}"
        raise StressError(cause, "Name a file that you may read.", str(path)) from None
    if too_large:
        size = f"{limit >> 20} MB" if limit >= 2**20 else f"{limit / 1024:g} KB"
        raise StressError(f"the file is larger than {size}", "Use a smaller one.", str(path))
    encoding = unicode_encoding(data)
    try:
        return plain(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = "this is not UTF-8 or UTF-16 text"
        raise StressError(cause, "Save the file as UTF-8.", f"{path}:{line}") from None


def plain(text: str) -> str:
    """The text without what editors and web pages add unseen."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.translate(_PASTED)
