"""The compilers and the plugin of one build tree."""
import argparse
import configparser
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.process import tool

TESTSUITE = Path(__file__).resolve().parent.parent
SOURCE_SUFFIXES = (".c", ".cc", ".f90")


def programs_under(folder: Path) -> list[Path]:
    """NAME.omp.c and NAME.extra.c belong to NAME.c, and are not programs of their own."""
    return sorted(path for path in folder.rglob("*")
                  if path.suffix in SOURCE_SUFFIXES and "." not in path.stem)


def name_of(source: Path) -> str:
    return str(source.relative_to(TESTSUITE).with_suffix(""))


def is_selected(name: str, filters: Sequence[str]) -> bool:
    return not filters or any(part in f"testsuite/{name}" for part in filters)


@dataclass(frozen=True)
class Toolchain:
    build_tree: Path
    plugin: Path
    compilers: dict[str, list[str]]  # by suffix

    def plugin_flags(self, *arguments: str) -> list[str]:
        return [f"-fplugin={self.plugin}", *(f"-fplugin-arg-libpar-{argument}" for argument in arguments)]

    def command(self, source: Path, output: Path, flags: Sequence[str]) -> list[str | Path]:
        return [*self.compilers[source.suffix], source, "-o", output, *flags]

    def build(self, source: Path, binary: Path, flags: Sequence[str]) -> str:
        """Compiles and links a program, with its second unit if it has one. Returns the diagnostics."""
        extra = [str(path) for path in source.parent.glob(f"{source.stem}.extra.*")]
        return tool(self.command(source, binary, [*extra, *flags, "-lm"]), binary.parent)


def add_toolchain_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build", type=Path, default=Path(), metavar="DIR",
                        help="the build tree (default: the current folder)")
    parser.add_argument("--plugin", type=Path, metavar="FILE",
                        help="the libpar.so to use (default: the build tree's)")


def load_toolchain(options: argparse.Namespace) -> Toolchain:
    tree: Path = options.build.resolve()
    settings = configparser.ConfigParser(interpolation=None)
    if not settings.read(tree / "testsuite/toolchain.ini"):
        raise SystemExit(f"{tree} is not a configured build tree; name one with --build")
    plugin: Path = (options.plugin or tree / ".libs/libpar.so").resolve()
    if not plugin.exists():
        raise SystemExit(f"{plugin} does not exist; run make first")
    return Toolchain(tree, plugin, {key: shlex.split(value) for key, value in settings["toolchain"].items()})


def positive(text: str) -> int:
    """A type for argparse."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
