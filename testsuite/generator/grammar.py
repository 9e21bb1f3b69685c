"""Kernels grown from a grammar, for the combinations that no table foresees.

Expressions have no side effects, so the order of their evaluation cannot matter. `i` stands for an index
from 0 to MAX_COUNT. Each pointer in `Scope.spans` has SPAN initialised cells after it.
"""
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from generator.loops import header
from generator.pieces import Piece, failure

SPAN = 4
SCALARS = ["u64", "u64", "u64", "long", "int", "unsigned", "short", "unsigned char", "_Bool", "__int128"]
MEMBERS = ["whole", "half", "low_bits", "high_bits", "bytes[1]", "either.word", "either.parts[1]"]
GLOBALS = ["counter", "state", "global_bins[3]", "global_record.half", "global_record.low_bits"]
STARTS = ["$i * 4", "$i * 4", "$i * 4", "$i * 5 + 1", "($n - $i) * 4", "$i * $stride", "$i * 3", "$i", "0",
          "$order[$i]", "$i / 2 * 4", "$i % 50 * 4", "(unsigned char)($i * 4)"]


@dataclass(frozen=True)
class Scope:
    values: tuple[str, ...]       # to read
    places: tuple[str, ...]       # to read or write, mostly without a conflict
    spans: tuple[str, ...]
    sources: tuple[str, ...]      # spans to read
    risky_spans: tuple[str, ...]  # spans that other iterations or calls use too
    carried: tuple[str, ...] = ()
    exits: tuple[str, ...] = ()
    depth: int = 0

    def plus(self, **added: tuple[str, ...]) -> "Scope":
        return replace(self, **{name: getattr(self, name) + more * 2 for name, more in added.items()})


@dataclass
class Writer:
    rng: Random
    name: str
    last: bool
    risk: float
    helpers: list[str] = field(default_factory=list)
    names: int = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def dares(self) -> bool:
        return self.rng.random() < self.risk

    def span(self, scope: Scope) -> str:
        return self.rng.choice(scope.risky_spans if self.dares() else scope.spans)

    def source(self, scope: Scope) -> str:
        return self.rng.choice(scope.sources) if self.rng.random() < 0.6 else self.span(scope)

    def cell(self, scope: Scope, span: str) -> str:
        index = self.rng.choice([*map(str, range(SPAN)), f"(u64){self.rng.choice(scope.values)} % {SPAN}"])
        return f"({span})[{index}]"

    def place(self, scope: Scope) -> str:
        if self.dares():
            return self.rng.choice([*GLOBALS, *scope.carried])
        if scope.places and self.rng.random() < 0.4:
            return self.rng.choice(scope.places)
        return self.cell(scope, self.span(scope))

    def value(self, scope: Scope, depth: int = 0) -> str:
        if depth == 2 or self.rng.random() < 0.55:
            leaves = [self.rng.choice(scope.values), scope.values[-1], self.place(scope),
                      self.cell(scope, self.source(scope))]
            return f"(u64){self.rng.choice(leaves)}"
        form = self.rng.choice(["({} + {})", "({} ^ {})", "({} * 7 - {})", "({} >> {} % 9)",
                                "({} / ({} | 1))", "({0} < {1} ? {0} : {1})"])
        return form.format(self.value(scope, depth + 1), self.value(scope, depth + 1))

    def condition(self, scope: Scope, odds: int = 2) -> str:
        return self.rng.choice([f"{self.value(scope)} % {odds} == 0", f"{self.value(scope)} % {odds} == 1",
                                f"$i % {odds} == {odds - 1}"])

    def block(self, scope: Scope, most: int = 3) -> str:
        scope, lines = replace(scope, depth=scope.depth + 1), []
        for _ in range(self.rng.randint(1, most)):
            rules = SIMPLE + (NESTED if scope.depth < 3 else [])
            code, scope = self.rng.choice(rules)(self, scope)
            lines.append(code)
        return "\n".join(lines)

    def working_block(self, scope: Scope, most: int) -> str:
        code, scope = long_work(self, scope)
        rest = self.block(scope, most)
        return f"{code}\n{rest}\n{self.cell(scope, self.span(scope))} ^= {scope.values[-1]};"


Grown = tuple[str, Scope]


def long_work(out: Writer, scope: Scope) -> Grown:
    name = out.fresh("v")
    return f"u64 {name} = work({out.value(scope)});", scope.plus(values=(name,))


def store(out: Writer, scope: Scope) -> Grown:
    place = out.place(scope)
    form = out.rng.choice(["{0} = {1};", "{0} = {1};", "{0} = (u64){0} + {1};", "{0} ^= {1};"])
    return form.format(place, out.value(scope)), scope


def accumulate(out: Writer, scope: Scope) -> Grown:
    target = out.rng.choice([*scope.carried * 3, "counter", f"global_bins[{out.value(scope)} % BINS]"])
    form = out.rng.choice(["{0} = (u64){0} + {1};", "{0} = (u64){0} - {1};", "{0} |= {1};", "{0} = {1};",
                           "{0} = {1} - (u64){0};", "if ({1} > (u64){0}) {0} = {1};",
                           "total += (double)({1} % 999) * 0.37;"])
    return form.format(target, out.value(scope)), scope


def variable(out: Writer, scope: Scope) -> Grown:
    name = out.fresh("s")
    return f"{out.rng.choice(SCALARS)} {name} = {out.value(scope)};", scope.plus(places=(name,))


def array(out: Writer, scope: Scope) -> Grown:
    name, seed = out.fresh("a"), out.value(scope)
    code = out.rng.choice([f"elem {name}[{SPAN}] = {{{seed}}};",
                           f"elem {name}[{SPAN} + $i % 3];\nfill({name}, {SPAN}, {seed});"])
    return code, scope.plus(spans=(name,))


def record(out: Writer, scope: Scope) -> Grown:
    name = out.fresh("c")
    start = out.rng.choice(["records[$i]", "global_record", f"make_record({out.value(scope)})"])
    members = tuple(f"{name}.{member}" for member in out.rng.sample(MEMBERS, 2))
    code = f"struct record {name} = {start};\n{members[0]} = {out.value(scope)};"
    return code + out.rng.choice(["", f"\nrecords[$i] = {name};"]), scope.plus(places=members)


def pointer(out: Writer, scope: Scope) -> Grown:
    name, one, other = out.fresh("q"), out.span(scope), out.span(scope)
    code = out.rng.choice([
        f"elem *{name} = {out.condition(scope)} ? {one} : {other};",
        f"elem *{name}_both[2] = {{{one}, {other}}}, *{name} = {name}_both[{out.value(scope)} % 2];",
        f"elem *{name} = (elem *)((uintptr_t)({one}) + (uintptr_t)$n / 1000);",
        f"elem *{name}, *{name}_old = {one};\ncopy_bytes(&{name}, &{name}_old, sizeof {name});"])
    return code, scope.plus(spans=(name,))


def library(out: Writer, scope: Scope) -> Grown:
    name, to, size = out.fresh("v"), out.span(scope), f"{out.rng.randint(1, SPAN)} * sizeof(elem)"
    source, seed = out.source(scope), out.value(scope)
    code = out.rng.choice([
        f"memmove({to}, {source}, {size});\nu64 {name} = {seed};",
        f"memset({to}, (int)({seed} % 99), {size});\nu64 {name} = {seed};",
        f"u64 {name} = memcmp({to}, {source}, {size}) < 0;",
        f"qsort({to}, {SPAN}, sizeof(elem), compare);\nu64 {name} = {seed};",
        f'char {name}_text[32];\nsnprintf({name}_text, 32, "%lu", {seed});\nu64 {name} = '
        + out.rng.choice([f"strlen({name}_text);", f"strtoul({name}_text, NULL, 16);"]),
        f"u64 {name} = log((double)({seed} % 50) - 1) > 2;",
        f"u64 {name} = (u64)rand();",
        f"u64 {name} = (u64)getc(input);",
        f'u64 {name} = 0;\nif (fscanf(input, "%lu", &{name}) != 1) {name} = 7;',
        f"u64 {name} = 0;\nif (fread(&{name}, 1, 3, input) != 3) {name} = 7;"])
    return code, scope.plus(values=(name,))


def output(out: Writer, scope: Scope) -> Grown:
    form = out.rng.choice(['printf("%lx\\n", {});', "putchar('a' + (int)({} % 26));",
                           'fputs({} % 2 ? "odd" : "even", stderr);'])
    return form.format(out.value(scope)), scope


def leave(out: Writer, scope: Scope) -> Grown:
    condition = out.condition(scope, out.rng.choice([7, 29, 61]))
    ways = [f"if ({condition}) {way};" for way in scope.exits]
    return out.rng.choice([*ways, failure(out.rng, condition, out.last).code]), scope


def branch(out: Writer, scope: Scope) -> Grown:
    other = f" else {{\n{out.block(scope, 2)}\n}}" if out.rng.random() < 0.4 else ""
    return f"if ({out.condition(scope, out.rng.randint(2, 4))}) {{\n{out.block(scope)}\n}}{other}", scope


def switch(out: Writer, scope: Scope) -> Grown:
    cases = [f"case {number}: {{\n{out.block(scope, 1)}\n}} {out.rng.choice(['break;', ''])}"
             for number in range(3)]
    return "\n".join([f"switch ({out.value(scope)} % 4) {{", *cases, "}"]), scope


def inner_loop(out: Writer, scope: Scope) -> Grown:
    j = out.fresh("j")
    bound = out.rng.choice([str(SPAN), str(SPAN), f"$i % {SPAN}", f"(long)({scope.values[-1]} % {SPAN})"])
    inside = scope.plus(values=(j,), places=(f"({out.span(scope)})[{j}]",), exits=("break", "continue"))
    return f"for (long {j} = 0; {j} < {bound}; {j}++) {{\n{out.block(inside)}\n}}", scope


def allocation(out: Writer, scope: Scope) -> Grown:
    name = out.fresh("m")
    start = out.rng.choice([f"calloc({SPAN}, sizeof(elem))", f"copy_sorted({out.source(scope)}, {SPAN})"])
    end = out.rng.choice([f"free({name});", f"free(realloc({name}, 999));",
                          f"free(kept[$i]);\nkept[$i] = {name};"])
    return f"elem *{name} = {start};\n{out.block(scope.plus(spans=(name,)))}\n{end}", scope


def callee_scope(depth: int) -> Scope:
    return Scope(("$i", "x"), (), ("to",), ("from",), ("from", "global_scratch"), exits=("return 5",),
                 depth=depth)


def in_callee(code: str) -> str:
    return Piece(code).filled(i="i", n="n").code


def call(out: Writer, scope: Scope) -> Grown:
    names = [out.fresh(f"{out.name}_helper") for _ in range(out.rng.choice([1, 1, 1, 2]))]
    for name in names:
        inside = callee_scope(scope.depth)
        body = in_callee(f"{out.working_block(inside, 2)}\nreturn {out.value(inside)};")
        linkage = out.rng.choice(["static", "static __attribute__((noinline))", ""])
        out.helpers.append(f"{linkage} u64 {name}(elem *to, elem *from, long i, long n, u64 x)\n"
                           f"{{\n{body}\n}}")
    callee = names[0] if len(names) == 1 else f"({out.condition(scope)} ? {names[0]} : {names[1]})"
    result, arguments = out.fresh("v"), f"{out.span(scope)}, {out.source(scope)}, $i, $n, {out.value(scope)}"
    return f"u64 {result} = {callee}({arguments});", scope.plus(values=(result,))


Rule = Callable[[Writer, Scope], Grown]
SIMPLE: list[Rule] = [long_work, long_work, store, store, store, accumulate, accumulate, variable, array,
                      record, pointer, library, library, output, leave]
NESTED: list[Rule] = [branch, branch, switch, inner_loop, inner_loop, allocation, call, call]


def grown_loop(out: Writer, carried: tuple[str, ...]) -> str:
    own, other = (f"$dst + {start}" for start in out.rng.choices(STARTS, k=2))
    top, label = header(out.rng), out.fresh("done")
    exits = ("break", "return", *(("continue",) * 2 if top.closing == "}" else ()), f"goto {label}")
    scope = Scope(("$i",), (f"records[$i].{out.rng.choice(MEMBERS)}",),
                  (out.rng.choice([own, own, own, "$rows[$i]"]),), ("$src + $i",),
                  (other, "scratch", "global_scratch", "$src + $i"), carried, exits)
    start = ""
    if out.rng.random() < 0.25:
        start = f"fill(scratch, {out.rng.choice([SPAN, SPAN, SPAN - 1])}, (u64)$i);\n"
        scope = scope.plus(spans=("scratch",))
    code = f"{{\n{top.opening}\n{{\n{start}{out.working_block(scope, 4)}\n}}\n{top.closing}\n}}\n{label}:;"
    return Piece(code).filled(i=top.index).code


def grown_calls(out: Writer, carried: tuple[str, ...]) -> str:
    lines, scope = [], Scope(("$n",), (), (), ("$src",), ("$dst", "scratch"), carried, ("return",), 1)
    for position in range(out.rng.randint(2, 4)):
        scope = replace(scope, spans=(f"$dst + {position * SPAN}",))
        for rule in [call, *out.rng.choices(SIMPLE + NESTED, k=out.rng.randrange(2))]:
            code, scope = rule(out, scope)
            lines.append(Piece(code).filled(i=f"{position}L").code)
    return "\n".join([*lines, f"{carried[0]} = {' ^ '.join(scope.values)};"])


def grown_recursion(out: Writer, carried: tuple[str, ...]) -> str:
    name = out.fresh(f"{out.name}_recurse")
    inside = replace(callee_scope(1), spans=(f"to + i * {SPAN}",), sources=("from + i",))
    before, between, after = (f"{{\n{out.block(inside, 1)}\n}}" if out.rng.random() < 0.3 else ""
                              for _ in range(3))
    out.helpers.append(in_callee(f"""static u64 {name}(elem *to, elem *from, long i, long n, u64 x)
{{
if (n - i < 2) {{\n{out.working_block(inside, 2)}\nreturn work(x);\n}}
long middle = i + (n - i) / 2;
{before}
u64 first = {name}(to, from, i, middle, x + 1);
{between}
u64 second = {name}(to, from, middle, n, {out.rng.choice(["x", "x * 3", "x * 3", "first"])});
{after}
return first * 31 + second;
}}"""))
    return f"{carried[0]} = {name}($dst, $src, 0, $n, 1);"


def grown(rng: Random, name: str, last: bool) -> tuple[str, Piece]:
    """Returns the functions that the kernel calls, and its body."""
    out = Writer(rng, name, last, risk=rng.choice([0, 0.02, 0.05, 0.15]))
    carried = ("r0", "r1")
    before = [f"{rng.choice(SCALARS)} {variable} = {rng.randrange(9)};" for variable in carried]
    code = rng.choices([grown_loop, grown_calls, grown_recursion], [7, 2, 1])[0](out, carried)
    after = f'printf("%lx %lx %lx\\n", (u64)r0, (u64)r1, digest(scratch, {SPAN}));'
    before.append(f"elem scratch[{SPAN}] = {{1}};")
    return "\n\n".join(out.helpers), Piece(code, "\n".join(before), after)
