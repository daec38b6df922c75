"""A language that problem.toml adds: a command that builds, and one that runs. It runs fresh."""

from functools import partial
from pathlib import Path

from stress.problem import Recipe
from stress.run.cache import cached
from stress.run.languages.executable import EXECUTABLE, OUT_OF_MEMORY
from stress.run.languages.language import Language, Source
from stress.run.languages.mentions import mentioned_files
from stress.run.languages.toolchain import Toolchain, run_compiler, tool_identity
from stress.run.program import BuildSettings, Program
from stress.run.snapshot import fingerprint, link_neighbours, take_snapshot


def added_language(recipe: Recipe) -> Language:
    return Language(recipe.name, recipe.extensions, partial(_build, recipe))


def _build(recipe: Recipe, source: Source, settings: BuildSettings) -> Program:
    files = mentioned_files(source.path, source.content)
    snapshot = take_snapshot(source.origin, files, settings)
    link_neighbours(snapshot, files)
    copy = snapshot.copy_of(source.own_path)

    def filled(words: tuple[str, ...], folder: Path) -> tuple[str, ...]:
        places = {"{source}": copy, "{out}": folder / "program", "{dir}": folder}
        for mark, path in places.items():
            words = tuple(word.replace(mark, str(path)) for word in words)
        return words

    def tool(word: str) -> str:
        remedy = f"Install it, or mend [languages.{recipe.name}] in problem.toml."
        return Toolchain((word,), remedy).find(place=source.name)

    def compile_in(folder: Path) -> None:
        first, *rest = filled(recipe.build, folder)
        run_compiler([tool(first), *rest], folder, source.name, copy)

    folder, tools = copy.parent, []
    if recipe.build:
        tools.append(tool_identity(tool(recipe.build[0])))
        folder = cached(settings, [*recipe.build, *tools, str(copy)], compile_in)
    first, *rest = filled(recipe.run, folder)
    if first == recipe.run[0]:  # an interpreter, and not what was built
        tools.append(tool_identity(tool(first)))
    return Program(
        name=source.name,
        source=source.own_path,
        language=EXECUTABLE.name,
        digest=source.digest,
        command=(tool(first), *rest),
        out_of_memory=OUT_OF_MEMORY,
        fingerprint=fingerprint(files, *tools, recipe.build, recipe.run),
        snapshot=snapshot,
    )
