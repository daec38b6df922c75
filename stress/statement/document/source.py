"""Getting a statement's text from a file, from standard input or from a site."""

import re
import sys
from pathlib import Path

from stress.encoding import decode_source
from stress.errors import StressError
from stress.statement.document.outline import Statement, parse_statement
from stress.statement.document.pieces import Section

SIZE_LIMIT = 4 * 2**20  # bytes: a saved page with all its formulas drawn is well under this
_TIMEOUT = 10  # seconds of silence from a site

_SAVE = "Open the problem in a browser, save the page as HTML, and give that file."
_KINDS = "Give a problem's saved page, its Markdown, or its text copied from a browser."
_CODE = re.compile(
    r"(?m)^(?:#include ?[<\"]|import [\w.]+;?$|from [\w.]+ import |def \w+\(|fn main\(|int main\("
    r"|(?:public )?class \w+|package \w+|print\()|\binput\(\)"
)
_GATE = re.compile(
    r"(?i)type=[\"']?password|<title>[^<]{0,80}(?:log ?in|sign in|로그인|ログイン|just a moment)"
)


def load_statement(source: str) -> Statement:
    """`source` is a path, `-` for standard input, or an http(s) URL."""
    origin = "standard input" if source == "-" else source
    is_url = bool(re.match(r"(?i)https?://", source))
    try:
        text = _text_of(_download(source) if is_url else _read(source))
        statement = parse_statement(text, origin)
        _require_statement(statement, text, is_url)
    except StressError as error:
        raise StressError(error.cause, error.remedy, origin) from None
    return statement


def _read(source: str) -> bytes:
    if source == "-":
        return sys.stdin.buffer.read(SIZE_LIMIT + 1)
    if Path(source).is_dir():
        raise StressError("this is a folder, not a statement", _KINDS)
    try:
        with Path(source).open("rb") as file:
            return file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise StressError(f"cannot read it: {error.strerror}", _KINDS) from None


def _download(url: str) -> bytes:
    from http.client import HTTPException  # late, as these take longer to load than a statement
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(url, headers={"User-Agent": "stress"}), timeout=_TIMEOUT) as response:
            return bytes(response.read(SIZE_LIMIT + 1))
    except HTTPError as error:
        error.close()
        raise StressError(f"the site did not give the page (HTTP {error.code})", _SAVE) from None
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise StressError(f"cannot fetch the page: {reason}", _SAVE) from None


def _text_of(content: bytes) -> str:
    if content.startswith(b"%PDF"):
        raise StressError(
            "this is a PDF, which cannot be read", "Copy its text into a file, and give that file."
        )
    if len(content) > SIZE_LIMIT:
        raise StressError(
            f"this is over {SIZE_LIMIT // 2**20} MB, the limit for a statement", _KINDS
        )
    text = decode_source(content)
    if "\0" in text:
        raise StressError("this is binary data, not a statement", _KINDS)
    if not text.strip():
        raise StressError("this is empty", _KINDS)
    if re.search(r"(?im)^content-type: multipart/related", text[:2000]):
        raise StressError("this is a web archive (MHTML), which cannot be read", _SAVE)
    return text


def _require_statement(statement: Statement, text: str, is_url: bool) -> None:
    """Every statement has a heading for its input, its output or its samples."""
    headed = {Section.INPUT, Section.OUTPUT, Section.INTERACTION} & statement.sections.keys()
    if headed or statement.samples or statement.interactive:
        return
    if _GATE.search(text):
        raise StressError("this is a page that asks to log in or checks the browser", _SAVE)
    if not is_url and _CODE.search(text[:20_000]):
        raise StressError("this looks like source code, not a statement", _KINDS)
    raise StressError(
        "this is no statement: it has no heading such as Input, 入力 or 입력, and no samples",
        _SAVE if is_url else _KINDS,
    )
