"""HTML as light Markdown: a line for each heading and paragraph, and fences around samples."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_SKIPPED = {"script", "style", "head", "nav", "button", "svg", "img", "-comment"}
_BLOCKS = {"p", "div", "li", "ul", "ol", "section", "tr", "table", "blockquote", "center", "br"}
_AROUND = {"var": "${}$", "code": "`{}`", "tt": "`{}`", "sup": "^{{{}}}", "sub": "_{{{}}}"}
_HEADED = {"input-specification": "Input", "output-specification": "Output", "note": "Note"}


def markdown_of(page: str) -> str:
    body = LexborHTMLParser(page).body
    return _text(body, verbatim=False) if body else ""


def _text(node: LexborNode, verbatim: bool) -> str:
    tag, classes = node.tag or "", (node.attributes.get("class") or "").split()
    if tag == "-text":
        text = node.text_content or ""
        return text if verbatim else re.sub(r"\s+", " ", text)
    if tag in _SKIPPED:
        return ""
    children = node.iter(include_text=True)
    inner = "".join(_text(child, verbatim or tag == "pre") for child in children)
    if tag == "pre":
        return f"\n```\n{inner.strip(chr(10))}\n```\n"
    if re.fullmatch("h[1-6]", tag):
        return f"\n# {inner.strip()}\n"
    if tag in _AROUND or "tex-font-style-tt" in classes:
        return _AROUND.get(tag, "`{}`").format(inner.strip())
    if heading := next((_HEADED[name] for name in classes if name in _HEADED), None):
        return f"\n# {heading}\n{inner}\n"
    if verbatim:
        return inner + "\n" * (tag in _BLOCKS)
    return f"\n{inner}\n" if tag in _BLOCKS else inner
