"""Programs of affine loop nests. Each kernel is a well-known shape or a random tree, with some subscripts
and bounds disturbed, so that it is often nearly but not quite what an optimiser would like it to be."""
import re
from dataclasses import dataclass
from random import Random

# Counters stay within 1..n, and n below MOST, so every subscript stays within 0..SIDE - 1.
MOST = 40
SIDE = 2 * MOST + 4
ELEMENTS = ["uint32_t", "uint64_t", "uint16_t", "double", "double", "float"]
COUNTERS = ["int", "int", "int", "long", "size_t", "unsigned"]

# A[i,j] is an element; `up i lo hi` and `down i lo hi` are loops over lo <= i < hi; `}` ends one.
SHAPES = [
    "up i 1 n; up j 1 m; A[i,j] = 0; up k 1 n; A[i,j] += MUL(B[i,k], C[k,j]); }; }; }",
    "up i 1 n; up j 1 m; elem s = A[i,j]; up k 1 n; s += MUL(B[i,k], C[j,k]); }; A[i,j] = s; }; }",
    "up i 1 n; up k 1 m; elem f = B[i,k]; up j 1 n; A[i,j] += MUL(f, C[k,j]); }; }; }",
    "up i 1 n; up j 1 m; elem s = 0; up k 1 i; A[k,j] += MUL(B[i,j], C[i,k]); s += MUL(B[k,j], C[i,k]); };"
    " A[i,j] = MIX(A[i,j], s); }; }",
    "up i 1 n; up j 1 i; up k 1 j; A[i,j] -= MUL(A[i,k], A[k,j]); }; A[i,j] = MIX(A[i,j], A[j,j]); };"
    " up j i n; up k 1 i; A[i,j] -= MUL(A[i,k], A[k,j]); }; }; }",
    "up i 1 n; up j 1 i; elem s = A[i,j]; up k 1 j; s -= MUL(A[i,k], A[j,k]); }; A[i,j] = MIX(s, A[j,j]); };"
    " up k 1 i; A[i,i] -= MUL(A[i,k], A[i,k]); }; }",
    "up k 1 n; up i k+1 n; elem f = MIX(A[i,k], A[k,k]); up j k+1 m; A[i,j] -= MUL(f, A[k,j]); }; }; }",
    "up k 1 n; up i 1 n; up j 1 n; A[i,j] = MIX(A[i,j], MIX(A[i,k], A[k,j])); }; }; }",
    "down i 1 n; elem s = B[1,i]; up j i+1 n; s -= MUL(A[i,j], C[1,j]); }; C[1,i] = MIX(s, A[i,i]); }",
    "up i 1 n; B[1,i] = 0; up j 1 m; C[1,j] += MUL(A[i,j], A[1,i]); B[1,i] += MUL(A[i,j], A[2,j]); }; }",
    "up t 1 m; up i 1 n; up j 1 n; B[i,j] = MIX(A[i-1,j], MIX(A[i+1,j], A[i,j+1])); }; };"
    " up i 1 n; up j 1 n; A[i,j] = MIX(B[i,j-1], B[i+1,j]); }; }; }",
    "up t 1 m; up i 1 n; up j 1 n; "
    "A[i,j] = MIX(MIX(A[i-1,j+1], A[i,j-1]), MIX(A[i+1,j-1], A[i,j+1])); }; }; }",
    "up i 1 n; up j 1 m; A[i,j] = LEAST(MIX(A[i-1,j], A[i,j-1]), MIX(A[i-1,j-1], B[i,j])); }; }",
    "up j 1 m; elem s = 0, r = 1; down i 1 n; A[i,j] = MIX(MIX(B[i,j], s), r); r = s; s = A[i,j]; }; }",
    "up i 1 n; up j 1 m; elem s = 0; up k 1 w; up t 1 w; s += MUL(B[i+k,j+t], C[k,t]); }; };"
    " A[i,j] = LEAST(s, C[i,j]); }; }",
    "up i 1 n; up j 1 m; up k 1 n; C[1,k] = 0; up t 1 n; C[1,k] += MUL(A[i+j,t], B[t,k]); }; };"
    " up k 1 n; A[i+j,k] = C[1,k]; }; }; }",
    "up i 1 n; up k 1 m; C[1,k] = 0; up t 1 n; C[1,k] += MUL(A[i,t], B[t,k]); }; };"
    " up k 1 m; A[i,k] = C[1,k]; }; }",
    "down i 1 n; up j i+1 n; if (i < j - 1) {; A[i,j] = MIX(A[i+1,j-1], A[i,j-1]); };"
    " up k i+1 j; A[i,j] = LEAST(A[i,j], MIX(A[i,k], A[k+1,j])); }; }; }",
    "up i 1 n; up j 1 m; A[i,j] = MIX(B[j,i], (elem)(i + 2 * j)); }; total = MIX(total, A[i,1]); }",
]


@dataclass(frozen=True)
class Style:
    """How a kernel reaches its arrays and sizes."""
    parameters: str
    arguments: str
    element: str
    size: str = "{name}"


SIZES, SIZE_ARGUMENTS = "counter n, counter m, counter w, counter ld", "job.n, job.m, job.w, job.ld"
STYLES = [
    Style(f"{SIZES}, elem *A, elem *B, elem *C", f"{SIZE_ARGUMENTS}, job.A, job.B, job.C",
          "{array}[({row}) * ld + ({column})]"),
    Style(f"{SIZES}, elem A[][ld], elem B[][ld], elem C[][ld]",
          f"{SIZE_ARGUMENTS}, (void *)job.A, (void *)job.B, (void *)job.C",
          "(*({array} + ({row})))[{column}]"),
    Style(f"{SIZES}, elem **A, elem **B, elem **C", f"{SIZE_ARGUMENTS}, rows[0], rows[1], rows[2]",
          "{array}[{row}][{column}]"),
    Style("void", "", "global_{array}[{row}][{column}]", "job.{name}"),
    Style("const struct job *given", "&job", "given->{array}[({column}) * given->ld + ({row})]",
          "given->{name}"),
]

PRELUDE = f"""#include <stdint.h>
#include <stdio.h>
#include <string.h>
enum {{ SIDE = {SIDE}, AREA = SIDE * SIDE }};
#define IS_FLOAT ((elem)0.5 != 0)
#define MUL(a, b) (IS_FLOAT ? (a) * (elem)(1.0 / 64) * (b) : (elem)(1U * (a) * (b)))
#define MIX(a, b) (IS_FLOAT ? ((a) + (b) / 3) / 2 : (elem)(3U * (a) + (b) + 1))
#define LEAST(a, b) least(a, b)
static inline elem least(elem a, elem b) {{ return a < b ? a : b; }}
struct job {{ counter n, m, w, ld; elem *A, *B, *C; }} job;
elem global_A[SIDE][SIDE], global_B[SIDE][SIDE], global_C[SIDE][SIDE], flat[3 * AREA], *rows[3][SIDE];
static elem *const memory[] = {{*global_A, *global_B, *global_C, flat, flat + AREA, flat + 2 * AREA}};
static __attribute__((noipa, no_parallelise)) void start(struct job given)
{{
uint32_t state = given.n;
job = given;
for (int i = 0; i < 6 * AREA; i++) {{
state = state * 1664525 + 1013904223;
elem value = IS_FLOAT ? (elem)((state >> 8) / 8388608.0 - 1) : (elem)(state >> 8);
memcpy((char *)memory[i / AREA] + i % AREA * sizeof value, &value, sizeof value);
}}
for (int i = 0; i < SIDE; i++) {{
rows[0][i] = job.A + i * 5 % (SIDE - 1) * job.ld;
rows[1][i] = job.B + i * job.ld;
rows[2][i] = job.C + (SIDE - 1 - i) * job.ld;
}}
}}
static __attribute__((noipa, no_parallelise)) void show(elem result)
{{
uint64_t hash = 0;
for (int i = 0; i < 6 * AREA; i++) {{
elem value;
uint64_t bits = 0;
memcpy(&value, (char *)memory[i / AREA] + i % AREA * sizeof value, sizeof value);
memcpy(&bits, &value, value == value ? sizeof value : 0);
hash = (hash ^ hash >> 29) * 1000003 + bits;
}}
printf("%016llx %a\\n", (unsigned long long)hash, result == result ? (double)result : 0);
}}"""


def subscript(rng: Random, counters: list[str]) -> str:
    one, other = rng.choice(counters), rng.choice(counters)
    return rng.choice([*[one] * 8, f"{one}+1", f"{one}-1", f"{one}+{other}", f"2*{one}",
                       f"{MOST}-{one}", "1", "n"])


def random_statement(rng: Random, counters: list[str], scalars: list[str]) -> str:
    def element(arrays: str) -> str:
        return f"{rng.choice(arrays)}[{subscript(rng, counters)},{subscript(rng, counters)}]"

    def operand() -> str:
        return rng.choice([element("ABBCC")] * 4 + scalars + [f"(elem){rng.choice(counters)}"])

    own = f"{rng.choice('AAB')}[{counters[0]},{counters[-1]}]"
    target = rng.choice([own, own, element("AAB"), *scalars])
    return f"{target} = {rng.choice(['MIX', 'MIX', 'LEAST'])}({rng.choice([target, operand()])}, {operand()})"


def random_loop(rng: Random, counters: list[str], scalars: list[str]) -> list[str]:
    name = "ijkt"[len(counters)]
    low = rng.choice(["1", "1", "2", *counters, *(f"{outer}+1" for outer in counters)])
    high = rng.choice(["n", "n", "m", "m", "w", "4", "(n+1)/2", *counters])
    lines = [f"{rng.choice(['up', 'up', 'up', 'down', 'by2'])} {name} {low} {high}"]
    counters = [*counters, name]
    if len(counters) < 3 and rng.random() < 0.3:
        lines.append(f"elem s{name} = B[{name},1]")
        scalars = [*scalars, f"s{name}"]
    nests = len(counters) < rng.choice([2, 2, 3, 3, 4])
    parts = [True] * nests + [len(counters) < 3 and rng.random() < 0.3
                              for _ in range(rng.randint(1 - nests, 2))]
    for is_loop in rng.sample(parts, len(parts)):
        part = random_loop(rng, counters, scalars) if is_loop else [random_statement(rng, counters, scalars)]
        test = f"{rng.choice(counters)} {rng.choice(['<', '>=', '!=', '=='])} {rng.choice([*counters, 'w'])}"
        lines += [f"if ({test}) {{", *part, "}"] if rng.random() < 0.1 else part
    return [*lines, "}"]


def loop_header(rng: Random, direction: str, name: str, low: str, high: str) -> str:
    if direction == "down":
        return f"for (counter {name} = {high} - 1; {name} >= {low}; {name}--) {{"
    tests = [f"{name} < {high}", f"{name} < {high}", f"{name} + 1 <= {high}"]
    tests += [f"{name} != {high}"] * (low == "1" and direction == "up")
    return f"for (counter {name} = {low}; {rng.choice(tests)}; {name} += {1 + (direction == 'by2')}) {{"


def body(rng: Random, style: Style) -> str:
    lines = rng.choice(SHAPES).split("; ") if rng.random() < 0.6 else random_loop(rng, [], [])
    disturbance = rng.choice([0, 0, 0.05, 0.15])
    scopes: list[str] = []
    code = []

    def spell(element: re.Match[str]) -> str:
        counters = [name for name in scopes if name]
        row, column = (subscript(rng, counters) if rng.random() < disturbance else part
                       for part in element.group(2, 3))
        array = rng.choice("ABC") if rng.random() < disturbance else element.group(1)
        return style.element.format(array=array, row=row, column=column)

    for line in lines:
        words = line.split()
        if words[0] in ("up", "down", "by2"):
            scopes.append(words[1])
            line = loop_header(rng, *words)
        elif words[0] == "if":
            scopes.append("")
        elif line == "}":
            scopes.pop()
        else:
            line = re.sub(r"\b([ABC])\[([^],]+),([^]]+)\]", spell, line) + ";"
        code.append(re.sub(r"\b[nmw]\b", lambda size: style.size.format(name=size.group()), line))
    return "\n".join(code)


def inputs(rng: Random, style: Style) -> str:
    """Mostly rows and arrays that are apart. A variable-length row cannot be overrun without fault."""
    n, m = (rng.randint(1, 3) if rng.random() < 0.1 else rng.randint(12, MOST - 1) for _ in range(2))
    length = rng.choice([SIDE] * 5 + [max(n, m), max(n, m) + 1, 7] * ("[][ld]" not in style.parameters))
    starts = rng.choice([["0", "AREA", "2 * AREA"]] * 5 + [["0", "0", "AREA"], ["AREA", "0", "AREA + 1"],
                                                           ["0", "AREA", f"{n} * {length}"]])
    return f"{n}, {m}, {rng.randint(1, 6)}, {length}, " + ", ".join(f"flat + {start}" for start in starts)


def generate_nests(seed: int) -> str:
    rng = Random(f"nests {seed}")
    parts = [f"/* Generated from seed {seed}. */\n#include <stddef.h>\n#include <stdint.h>\n"
             f"typedef {rng.choice(ELEMENTS)} elem;\ntypedef {rng.choice(COUNTERS)} counter;", PRELUDE]
    trials = []
    for number in range(3):
        style = rng.choice(STYLES)
        parts.append(f"static __attribute__((noinline)) elem kernel_{number}({style.parameters})\n"
                     f"{{\nelem total = 1;\n{body(rng, style)}\nreturn total;\n}}")
        trials += [f"start((struct job){{{inputs(rng, style)}}});\nshow(kernel_{number}({style.arguments}));"
                   for _ in range(4)]
    parts.append("int main(void)\n{\n" + "\n".join(trials) + "\nreturn 0;\n}")
    return "\n\n".join(parts) + "\n"
