"""Turns a C program of one file into a project of several, with a static library and a Makefile."""
import re
from collections.abc import Sequence
from pathlib import Path

DEFINITION = re.compile(r"^(?P<head>[A-Za-z_][^;{}=#/]*?\b(?P<name>\w+)\([^;{}]*\))\n\{\n.*?^\}\n",
                        re.M | re.S)
MAKEFILE = """\
app: main.o lib/libparts.a
\t$(CC) $(CFLAGS) $^ -o $@ -lm
lib/libparts.a: {objects}
\t$(AR) rcs $@ $^
"""


def split(source: Path, folder: Path, parts: list[list[str]], shared: Sequence[str] = ()) -> None:
    """Each part names the functions of one of the library's files. `shared` ones stay in the header, and the
    others go to main.c."""
    files = ["main.c", *(f"lib/part{number}.c" for number in range(1, len(parts) + 1))]
    texts = dict.fromkeys(files, "")

    def move(definition: re.Match[str]) -> str:
        if definition["name"] in shared:
            return definition[0]
        home = next((file for file, names in zip(files[1:], parts) if definition["name"] in names), files[0])
        head = re.sub(r"\b(static|inline) ", "", definition["head"])
        texts[home] += head + definition[0][len(definition["head"]):]
        return f"{head};\n"

    (folder / "lib").mkdir(parents=True)
    (folder / "parts.h").write_text(DEFINITION.sub(move, source.read_text()))
    for file, text in texts.items():
        (folder / file).write_text(f'#include "{"../" * file.count("/")}parts.h"\n{text}')
    (folder / "Makefile").write_text(MAKEFILE.format(objects=" ".join(file[:-1] + "o" for file in files[1:])))
