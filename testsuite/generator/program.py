"""Puts kernels into a program, and calls each on memory that is apart, adjacent or overlapping."""
from pathlib import Path
from random import Random

from generator.calls import calls, recursion
from generator.floats import floats
from generator.grammar import grown
from generator.hazards import hazard
from generator.loops import loop
from generator.nests import generate_nests
from generator.pieces import MAX_COUNT, ROW_WIDTH

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
ELEMENTS = ["uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint64_t"]
BUFFERS = ["global_cells", "heap_cells", "stack_cells"]
FIELDS = ["dst", "src", "n", "stride", "order", "rows", "list"]

# How a kernel gets its inputs: its parameters, what stands before each input's name, and its arguments.
CONVENTIONS = [
    *[("elem *dst, elem *src, long n, long stride, int *order, elem **rows, struct node *list", "",
       ", ".join(f"job.{name}" for name in FIELDS))] * 2,
    ("const struct job *job", "job->", "&job"),
    ("struct job job", "job.", "job"),
    ("void", "global_job.", ""),
]
LINKAGES = ["static", "static __attribute__((noinline))", "", "__attribute__((parallelise))"]

MAIN = """__attribute__((no_parallelise)) int main(void)
{{
elem on_stack[CELLS];
stack_cells = on_stack;
heap_cells = xmalloc(CELLS * sizeof(elem));
start_memory({seed});
{handlers}
{trials}
exit(0);
}}"""
HANDLERS = ["", "atexit(show_memory);", "atexit(show_memory);\nsignal(SIGABRT, on_abort);"]


def source_pointer(rng: Random, buffer: str, count: int) -> str:
    """Where `src` points, given that `dst` is the middle of `buffer`."""
    if rng.random() < 0.6:
        return rng.choice([other for other in BUFFERS if other != buffer]) + " + 3 * REACH"
    distance = rng.choice([0, 1, 2, count - 1, count, count + 1, 2 * count, 1500])
    return f"{buffer} + 3 * REACH + hidden({rng.choice([distance, -distance])})"


def spoiled_tables(rng: Random, count: int) -> str:
    """Makes two entries of a table the same, or nearly, and the tree a graph."""
    if count < 8 or rng.random() < 0.75:
        return ""
    one, other = rng.sample(range(count), 2)
    return (f"slot_table[{one}] = slot_table[{other}];\nnodes[{one}].slot = nodes[{other}].slot;\n"
            f"row_table[{one}] = row_table[{other}] + {rng.choice([0, ROW_WIDTH - 1])};\n"
            f"nodes[2].left = nodes[1].right;\n")


def trial(rng: Random, name: str, call: str) -> str:
    """A function that sets up one set of inputs and runs a kernel on them."""
    count = rng.randint(0, 3) if rng.random() < 0.1 else rng.randint(30, MAX_COUNT)
    stride = rng.choice([1, 1, 2, 3, 3, -1, -3, 0])
    buffer = rng.choice(BUFFERS)
    return f"""static __attribute__((noinline)) void {name}(void)
{{
elem *base = {buffer} + 3 * REACH;
arrange(base, {count}, {rng.choice([1, 5, 127])}, {ROW_WIDTH});
{spoiled_tables(rng, count)}struct job job = {{base, {source_pointer(rng, buffer, count)},
hidden({count}), hidden({stride}), slot_table, row_table, {"nodes" if count else "NULL"}}};
global_job = job;
if (setjmp(escape)) puts("jumped"); else {call};
show_memory();
}}"""


def kernel(rng: Random, name: str, last: bool) -> tuple[str, str]:
    """Returns the kernel's definition, and a call of it."""
    shape = rng.choices(["grown", "loop", "calls", "recursion", "floats", "hazard"], [15, 6, 3, 1, 2, 5])[0]
    if shape == "grown":
        helper, body = grown(rng, name, last)
    elif shape == "hazard":
        helper, body = hazard(rng, name)
    elif shape == "floats":
        helper, body = floats(rng, name)
    elif shape == "recursion":
        helper, body = recursion(rng, f"{name}_recurse")
    else:
        helper, body = "", (loop if shape == "loop" else calls)(rng, last)
    parameters, prefix, arguments = rng.choice(CONVENTIONS)
    body = body.filled(**{field: prefix + field for field in FIELDS})
    # Only speculation shares a loop that links what it allocates.
    linkage = LINKAGES[-1] if "fresh->next" in body.code else rng.choice(LINKAGES)
    parts = [helper, f"{linkage} void {name}({parameters})", "{", body.before, body.code,
             body.after, "}"]
    return "\n".join(part.strip() for part in parts if part), f"{name}({arguments})"


def generate(seed: int) -> str:
    if seed % 8 == 7:
        return generate_nests(seed)
    rng = Random(seed)
    parts = [f"/* Generated from seed {seed}. */\n#define ELEMENT {rng.choice(ELEMENTS)}", PRELUDE]
    trials: list[str] = []
    count = rng.randint(1, 2)
    for number in range(count):
        definition, call = kernel(rng, f"kernel_{number}", last=number == count - 1)
        parts.append(definition)
        for _ in range(rng.randint(2, 3)):
            name = f"trial_{len(trials)}"
            parts.append(trial(rng, name, call))
            trials.append(f"{name}();")
    parts.append(MAIN.format(seed=seed, handlers=rng.choice(HANDLERS), trials="\n".join(trials)))
    return "\n\n".join(parts) + "\n"
