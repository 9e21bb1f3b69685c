"""report=DIR, and par-report."""
import html
import json
import os
import re
from pathlib import Path

from harness.checks import Context
from harness.process import execute, require, tool
from scripted.profiles import UNCACHED, build, train, write
from scripted.sample import FUNCTION_OF_PATTERN, SAMPLE

MARKUP = "</div><script>document.title = 1</script><img src=x> &lt; \\N \\\" %s"
# Saved with a byte order mark, CR LF and a stray Latin-1 byte.
AWKWARD = b"\xef\xbb\xbf/* caf\xe9 */\r\n" + f"""int elsewhere(int);
void chain(unsigned *a, int n)
{{
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] / 3 + 1; /* {MARKUP} */
}}
void ask(int *a, int n)
{{
    for (int i = 0; i < n; i++)
        a[i] = elsewhere(i);
}}
void scale(double *a, int n)
{{
    for (int i = 0; i < n; i++)
        a[i] /= 3; /*<b>&lt; \\N "*/
}}
""".replace("\n", "\r\n").encode()

RACY = """#include <pthread.h>
int total;
static void *add(void *unused) { total++; return unused; }
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, 0, add, 0);
    total++;
    return pthread_join(thread, 0);
}
"""


def par_report(context: Context, *arguments: str) -> list[str | Path]:
    return [context.toolchain.build_tree / "par-report", *arguments]


def compile_for_report(context: Context, source: Path, *arguments: str) -> bytes:
    output = context.scratch / "unit.o"
    flags = ["-c", "-O2", *context.toolchain.plugin_flags(*arguments)]
    tool(context.toolchain.command(source, output, flags), context.scratch, UNCACHED)
    return output.read_bytes()


def report_on_awkward(context: Context) -> None:
    source = context.scratch / "a <b>&.c"
    source.write_bytes(AWKWARD)
    compile_for_report(context, source, "report=out")


def test_ranking_is_by_measured_time(context: Context) -> None:
    source = write(context, SAMPLE.read_text().replace("total(values, COUNT, 100000)",
                                                       "total(values, COUNT, 1000000)"))
    train(context, source)
    build(context, source, "-fprofile-use", "report=out")
    tool(["./app"], context.scratch, {"PAR_THREADS": "2", "PAR_STATS": "stats.json"})
    text = tool(par_report(context, "out", "--cores=4", "--stats=stats.json"), context.scratch)
    rows = re.findall(r"app.c:\S+ +(\w+) .* ([\d.]+)% +([\d.]+)x +([\d.]+)x +([\d.]+)x"
                      r" +[\d.]+x +(\S+) +1 of 1", text)
    require({row[0] for row in rows} == set(FUNCTION_OF_PATTERN.values()), f"sites are missing\n{text}")
    function, share, at_4, at_8, at_64, measured = rows[0]
    require(function == "total" and "are measured" in text and measured.endswith("x"), f"wrong top\n{text}")
    amdahl = 1 / (1 - float(share) / 100 * 3 / 4)
    require(abs(float(at_4) - amdahl) < 0.02 and float(at_4) < float(at_8) < float(at_64),
            f"wrong gains\n{text}")


def test_json(context: Context) -> None:
    require(compile_for_report(context, SAMPLE, "report=out/deeper") == compile_for_report(context, SAMPLE),
            "asking for a report changed the program")
    (path,) = (context.scratch / "out/deeper").iterdir()
    unit = json.loads(path.read_text())
    require((unit["format"], unit["version"], unit["measured"]) == ("libpar-report", 1, False), "bad header")
    require(unit["counts"]["functions"] == 5 and unit["counts"]["read_only_functions"] == 3,
            f"wrong counts: {unit['counts']}")
    planned = {site["plan"]["pattern"]: site["function"] for site in unit["sites"] if site["plan"]}
    require(planned == FUNCTION_OF_PATTERN, f"wrong plans: {planned}")


def test_refusals_and_several_units(context: Context) -> None:
    report_on_awkward(context)
    text = tool(par_report(context, "out"), context.scratch)
    require(re.search(r"why: .*'elsewhere'.*\n +edit: .*par_independent", text), f"no edit\n{text}")
    for folder in ("one", "two"):
        (context.scratch / folder).mkdir()
        source = write(context, "int f(void) { return 1; }", f"{folder}/same.c")
        compile_for_report(context, source, "report=out")
    text = tool(par_report(context, "out"), context.scratch)
    require(re.search(r"^ +functions +5$", text, re.MULTILINE), f"units are lost\n{text}")


def test_races_and_threads(context: Context) -> None:
    compile_for_report(context, write(context, RACY), "report=out", "races")
    text = tool(par_report(context, "out"), context.scratch)
    require(re.search(r"warning: .*'total'", text), f"no race\n{text}")
    require(re.search(r"\n  main .*\n    add +app.c:7:5 +one +always", text), f"no tree\n{text}")


def test_page_in_a_browser(context: Context) -> None:
    report_on_awkward(context)
    tool(par_report(context, "out", "--html", "page.html"), context.scratch)
    browser = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
               "--disable-sync", "--disable-background-networking", "--disable-component-update",
               f"--user-data-dir={context.scratch}/browser"]
    browser += ["--no-sandbox"] if os.geteuid() == 0 else []
    page = execute([*browser, "--dump-dom", (context.scratch / "page.html").as_uri()],
                   context.scratch).stdout.decode()
    require("<title>libpar report</title>" in page, f"the page did not load\n{page}")
    require(not re.search(r"<script|<img|<b>&", page), "source text became markup")
    lines = [html.unescape(line) for line in re.findall(r'data-line="\d+">([^<]*)</div>', page)]
    require(lines == AWKWARD.decode("utf-8-sig", "replace").splitlines(), f"the source changed: {lines}")
    labels = [html.unescape(label) for label in re.findall(r"<text [^>]*>([^<]*)</text>", page)]
    require('16: a[i] /= 3; /*<b>&lt; \\N "*/' in labels, f"wrong graph labels: {labels}")
    require(re.search(r'data-line="15">.*\n<div class="remark optimized">', page), "a remark is misplaced")
    require(all(f'id="{target}"' in page for target in re.findall(r'href="#([^"]*)"', page)), "dead link")


def test_bad_input(context: Context) -> None:
    def check(arguments: list[str], *words: str) -> None:
        outcome = execute(par_report(context, *arguments), context.scratch)
        require(outcome.status == 1 and all(word in outcome.text for word in words),
                f"{arguments} gave {outcome.status}: {outcome.text}")

    check([], "--help")
    check(["absent"], "absent")
    check(["."], "no reports")
    report_on_awkward(context)
    check(["out", "--stats=absent.json"], "absent.json")
    check(["out", "--html=absent/page.html"], "absent/page.html")
    (path,) = (context.scratch / "out").iterdir()
    good = path.read_text()
    for content, cause in ((good[:200], "not valid JSON"), (good.replace('"runs"', '"other"'), "runs"),
                           (good.replace('"version": 1', '"version": 2'), "version 2")):
        path.write_text(content)
        check(["out"], path.name, cause)

    flags = ["-c", *context.toolchain.plugin_flags(f"report={path}/below")]
    outcome = execute(context.toolchain.command(SAMPLE, Path("a.o"), flags), context.scratch)
    require(outcome.status == 1 and "cannot write the report" in outcome.text, outcome.text)
