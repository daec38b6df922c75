"""The commented problem.toml that a new problem starts from."""

import os
from pathlib import Path

from stress.errors import StressError
from stress.inputs import Format
from stress.problem.toml import FILE_NAME, relative_path

_EXAMPLE = "n:1..2e5\na[n]:-1e9..1e9\n"


def write_template(folder: Path, fmt: Format | None, reference: Path | None) -> Path:
    import tomli_w

    def value(text: str) -> str:
        return tomli_w.dumps({"k": text}, multiline_strings=True).removeprefix("k = ").rstrip()

    named = reference and f"reference = {value(relative_path(reference, folder))}"
    text = (Path(__file__).parent / "template.toml").read_text("utf-8")
    text = text.format(
        title=value(folder.resolve().name),
        input=value(fmt.text if fmt else _EXAMPLE),
        reference=named or '# reference = "brute.py"',
    )
    path = folder / FILE_NAME
    if os.path.exists(path):
        raise StressError(f"{path} is there already", "Edit it, or name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", errors="replace")
    except OSError as error:
        cause = f"cannot write {path}: {error.strerror}"
        raise StressError(cause, "Name another folder.") from None
    return path
