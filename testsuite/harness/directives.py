"""What a test program says about itself in comments, and the checks that follow from that."""
import re
import shlex
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness.process import Run, Site, require
from harness.toolchain import TESTSUITE, name_of

# For each directive about diagnostics: the lines that it looks at, and whether one has to match.
DIAGNOSTICS = {
    "remark": (r"(optimized|missed|note): +libpar:", True),
    "no-remark": (r"(optimized|missed|note): +libpar:", False),
    "warning": (r"warning: ", True),
    "error": (r"error: ", True),
}
# For each directive about behaviour: what has to hold for the sites of the function that it names.
BEHAVIOURS: dict[str, Callable[[list[Site]], bool]] = {
    "parallel": lambda sites: any(site.tasks_elsewhere for site in sites),
    "sequential": lambda sites: not any(site.parallel_runs for site in sites),
    "guard-fails": lambda sites: any(site.guard_failures for site in sites),
}
KEYS = ("flags", "arguments", *BEHAVIOURS, *DIAGNOSTICS)
COMMENT = re.compile(rf"(?:/\*|//|^ *\*|^ *!) *({'|'.join(KEYS)}):(.*?)(?:\*/|$)", re.MULTILINE)
TABLE = TESTSUITE / "expectations.txt"


def table_rows() -> list[list[str]]:
    """Rows of name, directive and value, for programs that are kept free of directives."""
    lines = (line.strip() for line in TABLE.read_text().splitlines())
    return [line.replace(":", " ", 1).split(None, 2) for line in lines if line and not line.startswith("#")]


class Directives:
    def __init__(self, source: Path) -> None:
        self.text = source.read_text()
        self.values: defaultdict[str, list[str]] = defaultdict(list)
        found = COMMENT.findall(self.text)
        if source.is_relative_to(TESTSUITE):
            found += [(key, value) for name, key, value in table_rows() if name == name_of(source)]
        for key, value in found:
            require(key in KEYS, f"unknown directive '{key}'; known are {', '.join(KEYS)}")
            self.values[key].append(value.strip())

    def words(self, key: str) -> list[str]:
        return [word for value in self.values[key] for word in shlex.split(value)]

    def plugin_arguments(self) -> list[str]:
        return self.words("arguments") if self.values["arguments"] else ["threshold=0"]

    def check_diagnostics(self, output: str) -> None:
        for key, (kind, wanted) in DIAGNOSTICS.items():
            lines = [line for line in output.splitlines() if re.search(kind, line)]
            for pattern in self.values[key]:
                found = any(re.search(pattern, line) for line in lines)
                require(found == wanted, "\n".join([f"'{key}: {pattern}' does not hold", *lines]))

    def check_behaviour(self, run: Run) -> None:
        for key, holds in BEHAVIOURS.items():
            for function in self.words(key):
                # Otherwise a misspelt name would pass as sequential.
                name = re.escape(function)
                is_defined = re.search(rf"\b{name} *\(|\bprogram {name}\b", self.text)
                require(is_defined, f"no function '{function}'")
                require(holds([site for site in run.sites if site.function == function]),
                        "\n".join([f"'{key}: {function}' does not hold", *map(str, run.sites)]))
