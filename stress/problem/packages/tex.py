"""A statement in LaTeX, as the Markdown that the readers of statements take."""

import re

_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_REWRITES = (
    (r"(?m)(?<!\\)%.*", ""),
    (r"\\[()]", "$"),
    (r"(?s)\\begin\{(figure|wrapfigure|tikzpicture)\}.*?\\end\{\1\}", ""),
    (rf"\\(?:illustration|footnote|problemname|includegraphics|newcommand)(?:{_ARGUMENT})+", ""),
    (r"(?<=\S)[ \t]*\n[ \t]*(?=\S)", " "),  # only a blank line ends a paragraph
    (r"\\(?:sub)?section\*?\{([^{}]*)\}", r"\n\n## \1\n\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", r"\n\n## \1\n\n"),
    (r"\\(?:begin|end)\{(?:itemize|enumerate|center|Input|Output|Interaction)\}", "\n\n"),
    (r"\\item\b\s*", "\n\n"),
    (r"(?<=\d)(?:\\,|\{,\}|\\ )(?=\d{3})", ""),
    (r"\\(?:texttt|t)\{([^{}]*)\}", r"`\1`"),
    (r"\\(?:emph|textbf|textit)\{([^{}]*)\}", r"\1"),
    (r"~", " "),
    (r"(?m)^[ \t]+", ""),
)


def markdown_of(tex: str) -> str:
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    return tex
