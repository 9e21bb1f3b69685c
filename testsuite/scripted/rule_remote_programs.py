"""Random programs of Redis commands behave, and leave the server, as their plain builds do."""
import random

from harness.checks import Context
from harness.process import require
from scripted.rule_files import build
from scripted.rule_hiredis import HIREDIS, redis_server, visit

PRELUDE = r"""
#include <hiredis/hiredis.h>
#include <stdio.h>
#include <stdlib.h>
static redisContext *db, *other;
static unsigned table[8], global;
static unsigned value(const redisReply *r) { if (!r) exit(3); return r->str ? atoi(r->str) : r->integer; }
static unsigned take(void *r) { unsigned v = value(r); freeReplyObject(r); return v; }
static unsigned get(redisContext *c, unsigned k) { return take(redisCommand(c, "GET key:%u", k % 9)); }
__attribute__((noinline)) static void bump(unsigned k) { take(redisCommand(other, "INCR key:%u", k % 9)); }
__attribute__((noinline)) static void poke(unsigned *p, unsigned v) { *p = v; }
__attribute__((noinline)) static unsigned peek(unsigned k) { return table[k % 8] + 1; }
"""
VALUES = ["a", "b", "d", "i", "i", "j", "3", "global", "table[i % 8]", "local[j % 4]", "*p", "peek(i)"]
STATEMENTS = [
    '{v} = take(redisCommand(c, "GET key:%u", {e} % 9));',
    '{v} = take(redisCommand(c, "INCR key:%u", {e} % 9));',
    '{v} += get(c, {e});', 'freeReplyObject(redisCommand(c, "SET key:%u %u", {e} % 9, {e} % 99));',
    'printf("%u\\n", get(c, {e}));', 'printf("%u\\n", get(c, i));',
    'snprintf(key, sizeof key, "key:%u", {e} % 9);',
    '{v} = take(redisCommand(c, "INCR %s", key));', 'printf("%u\\n", take(redisCommand(c, "GET %s", key)));',
    'name[4] = \'0\' + {e} % 9;', '{v} = take(redisCommand(c, "GET %s", name));', "{v} = {e};", "{v} = {e};",
    "poke(p, {e});", "if ({e} % 7 == 0) bump({e});", "if ({e} % 11 == 0) c = c == db ? other : db;",
    "if ({e} % 23 == 0) return a + b;"]
LOOP_STATEMENTS = ["if ({e} % 13 == 0) break;", "if ({e} % 3 == 0) continue;"]
BRANCHES = ["if ({e} % 2) { {s} }", "if ({e} % 3) { {s} } else { {s} }",
            "switch ({e} % 4) { case 0: {s} case 1: {s} break; default: {s} }"]
LOOPS = ["for (unsigned i = 0; i < 12; i++) { {s} }", "for (unsigned j = 0, n = {e} % 4; j < n; j++) { {s} }"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def fill(self, form: str, depth: int, in_loop: bool) -> str:
        pick = self.chance.choice
        while "{e}" in form or "{s}" in form:
            form = form.replace("{e}", f"({pick(VALUES)} + {pick(VALUES[3:7])})", 1)
            if "{s}" in form:
                form = form.replace("{s}", self.block(depth + 1, in_loop), 1)
        return form.replace("{v}", pick(["a", "b", "d", "d", "global", "table[j % 8]", "local[i % 4]", "*p"]))

    def block(self, depth: int, in_loop: bool) -> str:
        lines = []
        for _ in range(self.chance.randint(1, 4 - depth // 2)):
            compound = BRANCHES + LOOPS * (1 if depth else 9)
            forms = STATEMENTS + LOOP_STATEMENTS * in_loop + compound * (depth < 3)
            form = self.chance.choice(forms)
            lines.append(self.fill(form, depth, in_loop or form in LOOPS))
        return "\n".join(lines)

    def program(self, count: int) -> str:
        text = PRELUDE
        for n in range(count):
            text += (f"unsigned f{n}(redisContext *c, unsigned *p, char *name) {{\n"
                     'unsigned a = 1, b = 2, d = 3, i = 4, j = 5, local[4] = {0}; char key[16] = "key:1";\n'
                     f"{self.block(0, False)}\nreturn a + 3 * b + 5 * d + local[1]; }}\n")
        places = self.chance.choices(["&global", "table + 1", "&own"], k=count)
        calls = "".join(f'printf("%u\\n", f{n}(db, {place}, name));\n' for n, place in enumerate(places))
        return (f'{text}int main(int argc, char **argv) {{ unsigned own = argc; char name[] = "key:2";\n'
                f"db = redisConnectUnix(argv[1]); other = redisConnectUnix(argv[1]);\n{calls}}}\n")


def check_seed(context: Context, seed: int) -> None:
    source, plain = context.scratch / "random.c", context.scratch / "plain"
    source.write_text(Writer(seed).program(25))
    context.toolchain.build(source, plain, ["-lhiredis"])
    batched = build(context, source, [("-O2", "-O0", "-O1")[seed % 3], *HIREDIS])
    with redis_server(context.scratch) as address:
        expected, before = visit(context, address, plain, "")
        got, after = visit(context, address, batched, "")
    require(got == expected and expected[1] == 0, f"seed {seed} behaves differently")
    require(after < before, f"seed {seed} takes {after} round trips, and {before} without the rules")


def test_random_programs(context: Context) -> None:
    for seed in range(2):
        check_seed(context, seed)
