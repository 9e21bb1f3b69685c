"""The plugin's arguments, and the runtime's environment variables."""
import json

from harness.checks import Context
from harness.process import Outcome, execute, require, tool
from scripted.sample import SAMPLE, build_sample, require_parallel, run_sample

# Each bad argument, and what its error has to mention: itself, and the accepted forms.
BAD_ARGUMENTS = {
    "treshold=5": ["treshold", "threshold", "scope", "help"],
    "threshold": ["threshold", "us", "ms"],
    "threshold=": ["threshold", "us", "ms"],
    "threshold=fast": ["threshold", "fast", "us", "ms"],
    "threshold=-1": ["threshold", "-1", "us", "ms"],
    "threshold=5min": ["threshold", "5min", "us", "ms"],
    "threshold=nan": ["threshold", "nan", "us", "ms"],
    "threshold=%s%n": ["threshold", "%s%n"],
    "scope": ["scope", "all", "marked"],
    "scope=some": ["scope", "some", "all", "marked"],
}
SITE_KEYS = {"site", "pattern", "runs", "parallel_runs", "tasks", "tasks_elsewhere", "guard_failures",
             "bails", "retries", "time_ns", "work_ns", "span_ns"}


def compile_with(context: Context, argument: str) -> Outcome:
    flags = ["-c", "-O2", *context.toolchain.plugin_flags(argument)]
    return execute(context.toolchain.command(SAMPLE, context.scratch / "sample.o", flags), context.scratch)


def test_bad_arguments(context: Context) -> None:
    for argument, words in BAD_ARGUMENTS.items():
        outcome = compile_with(context, argument)
        require(outcome.status == 1 and "error" in outcome.text and "internal compiler" not in outcome.text,
                f"{argument} is not a plain error\n{outcome.text}")
        for word in words:
            require(word in outcome.text, f"the error for {argument} lacks '{word}'\n{outcome.text}")


def test_good_arguments(context: Context) -> None:
    for argument in ("threshold=200", "threshold=50us", "threshold=3ms", "threshold=2s", "scope=all"):
        outcome = compile_with(context, argument)
        require(outcome.status == 0 and not outcome.text, f"{argument} is refused\n{outcome.text}")


def test_help(context: Context) -> None:
    outcome = compile_with(context, "help")
    require(outcome.status == 0, f"help is an error\n{outcome.text}")
    for word in ("threshold", "scope", "marked", "help"):
        require(word in outcome.text, f"help lacks '{word}'\n{outcome.text}")


def test_the_flag_alone_is_enough(context: Context) -> None:
    require_parallel(context, build_sample(context, context.toolchain.plugin_flags()))


def test_high_threshold(context: Context) -> None:
    run = run_sample(context, build_sample(context, context.toolchain.plugin_flags("threshold=1000s")))
    require(not run.shared_functions(), f"short work was shared: {run.sites}")


def test_one_thread(context: Context) -> None:
    binary = build_sample(context, context.toolchain.plugin_flags("threshold=0"))
    require(run_sample(context, binary).shared_functions(), "two threads shared nothing")
    run = run_sample(context, binary, threads=1)
    require(not any(site.parallel_runs or site.tasks_elsewhere for site in run.sites),
            f"PAR_THREADS=1 ran in parallel: {run.sites}")


def test_statistics(context: Context) -> None:
    binary = build_sample(context, context.toolchain.plugin_flags("threshold=0"))
    tool([binary], context.scratch, {"PAR_THREADS": "3", "PAR_STATS": "stats.json"})
    stats = json.loads((context.scratch / "stats.json").read_text())
    require((stats["version"], stats["threads"], stats["pool"]) == (1, 3, "started") and stats["sites"],
            f"wrong summary: {stats}")
    for site in stats["sites"]:
        require(site.keys() >= SITE_KEYS and "sample.c:" in site["site"], f"malformed entry: {site}")
        require(site["parallel_runs"] <= site["runs"] and site["tasks_elsewhere"] <= site["tasks"],
                f"counts that disagree: {site}")
