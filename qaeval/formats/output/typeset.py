"""Tables for people to read, and their Markdown and LaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

_LATEX = {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # At the start of a row these would be read as arguments of the \\ or the rule before it.
    **{character: "{" + character + "}" for character in "[]*"},
    **{character: "\\" + character for character in "{}$&#_%"},
}


@dataclass(frozen=True)
class Cell:
    text: str
    answers: Mapping[str, object] | None = None
    """Picks the answers that the number comes from."""
    style: str = ""


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    text_columns: int = 1
    """The first so many are aligned left, and the others right."""
    notes: Sequence[str] = field(default_factory=list)


def markdown(sheet: Sheet, signature: str) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    yield f"**{markdown_text(sheet.title)}**\n\n"
    yield line(map(markdown_text, sheet.columns))
    yield line(":--" if place < sheet.text_columns else "--:" for place in range(len(sheet.columns)))
    for row in sheet.rows:
        yield line(markdown_text(cell.text) for cell in row)
    if sheet.notes:
        yield f"\n{markdown_text(' '.join(sheet.notes))}\n"
    yield f"\n`{signature}`\n"


def latex(sheet: Sheet, signature: str) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        # A minus sign is not a hyphen.
        return " & ".join(re.sub(r"^-(?=\d+\.\d+$)", "$-$", latex_text(cell)) for cell in cells) + " \\\\\n"

    alignment = "l" * sheet.text_columns + "r" * (len(sheet.columns) - sheet.text_columns)
    yield f"% Needs \\usepackage{{booktabs}}\n% {signature}\n"
    yield f"\\begin{{table}}\n\\centering\\small\n\\begin{{tabular}}{{{alignment}}}\n\\toprule\n"
    yield line(sheet.columns) + "\\midrule\n"
    for row in sheet.rows:
        yield line(cell.text for cell in row)
    yield "\\bottomrule\n\\end{tabular}\n"
    yield f"\\caption{{{latex_text(' '.join([sheet.title + '.', *sheet.notes]))}}}\n"
    breakable = latex_text(signature).replace(_LATEX["|"], _LATEX["|"] + r"\allowbreak{}")
    yield f"{{\\scriptsize\\ttfamily {breakable}\\par}}\n\\end{{table}}\n"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in _one_line(text))
    return re.sub("-(?=-)", "-{}", escaped)


def _one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())
