"""Loops. Each iteration has an index `$i` and a cell `$cell`, computes `v`, and does things with it."""
from dataclasses import dataclass
from random import Random

from generator.pieces import ROW_WIDTH, Piece, carried, failure, joined

SIGNED = ["int", "long", "short", "signed char", "long long"]
UNSIGNED = ["unsigned", "size_t", "unsigned short", "unsigned char"]


@dataclass(frozen=True)
class Header:
    opening: str
    index: str = "(long)i"
    cell: str = "$dst[$i]"
    closing: str = "}"


HEADERS = [
    *[Header("for ($type i = 0; i < ($type)$n; i++) {", cell="$dst[i]")] * 4,
    Header("for ($type i = 1; i <= ($type)$n; ++i) {"),
    Header("for ($type i = 0; i != ($type)$n; i++) {"),
    Header("for ($type i = 0; i < ($type)$n; i += $step) {"),
    Header("for ($type i = ($type)$n; i-- > 0;) {"),
    Header("for ($type i = ($type)$n; i > 0; i--) {", index="((long)i - 1)"),
    Header("for ($signed i = ($signed)($n - 1); i >= 0; i -= $step) {"),
    Header("for (unsigned char i = 230; i != (unsigned char)(230 + $n); i++) {"),
    Header("for (int i = 0; i < 40; i++) {"),
    Header("$type i = 0;\nwhile (i < ($type)$n) {", closing='i++;\n}\nprintf("%ld\\n", (long)i);'),
    Header("$type i = 0;\ndo {", closing="} while (++i < ($type)$n);"),
    Header("for (elem *p = $dst; p < $dst + $n; p += $step) {", "(p - $dst)", "*p"),
    Header("for (elem *p = $dst, *end = p + $n; p != end; p++) {", "(p - $dst)", "*p"),
    Header("for (elem *p = $dst + $n; p-- > $dst;) {", "(p - $dst)", "*p"),
    Header("elem *p = $dst;\nfor (long i = 0; i < $n; i++, p += $stride) {", "i", "*p"),
    Header("for (struct node *p = $list; p; p = p->next) {", "(p->slot / 2)", "p->value"),
]

VALUES = [
    *[Piece("u64 v = work($src[$i]);")] * 5,
    *[Piece("u64 v = work((u64)$i);")] * 3,
    Piece("u64 v = work($cell);"),
    Piece("u64 v = work((u64)$src[$i - 1] + $src[$i + 1]);"),
    Piece("u64 v = work($src[$i * $stride]);"),
    Piece("u64 v = work($src[$order[$i]]);"),
    Piece("u64 v = work(digest($rows[$i], $width));"),
    Piece("u64 v = counted($src[$i]);"),
    Piece("u64 v = work((u64)rand());"),
    Piece("u64 v = 0;\nfor (long j = 0; j <= $i; j++) v += work($src[j] ^ (u64)$i);"),
    Piece("u64 v = extremes($src + $i, 4).high;"),
    Piece("elem own[BINS];\nfill(own, BINS, $src[$i]);\nu64 v = digest(own, BINS);"),
    Piece("elem *own = copy_sorted($src + $i, 9);\nu64 v = work(own[4]);\nfree(own);"),
    Piece("fill(global_scratch, BINS, (u64)$i);\nu64 v = digest(global_scratch, BINS);"),
    Piece("fill(scratch, BINS, $src[$i]);\nu64 v = digest(scratch, BINS);", "elem scratch[BINS];"),
]

STORES = [
    *[Piece("$cell = (elem)v;")] * 5,
    Piece("$cell ^= (elem)v;"),
    Piece("if (v % 3) $cell = (elem)v;"),
    Piece("switch (v % 4) { case 0: $cell = 1; break; case 1: $cell ^= 5; break; case 2: $cell = (elem)v; }"),
    Piece("$dst[$i * $stride] += (elem)v;"),
    Piece("$dst[$n - 1 - $i] = (elem)v;"),
    Piece("$dst[2 * $i] = (elem)v;\n$dst[2 * $i + 1] = (elem)(v >> 9);"),
    Piece("$dst[$order[$i]] ^= (elem)(v + $dst[$order[$i]] / 2);"),
    Piece("fill($dst + $i * 3, 3, v);"),
    Piece("memset($dst + $i * 3, (int)(v & 127), 3 * sizeof(elem));"),
    Piece("for (int j = 0; j < $width; j++) $rows[$i][j] = (elem)work(v + $rows[$i][j]);"),
    Piece("for (int j = 0; j < 3; j++) $dst[$i * $stride + j] = (elem)work(v + (u64)j);"),
    Piece("for (long j = 0; j < 3; j++) $dst[j * 256 + $i] = (elem)work(v + $src[j]);"),
]

SHOW_DOUBLE = 'printf("%a\\n", (double)r$id);'
SHOW_BINS = 'for (int b = 0; b < BINS; b++) printf("%lx\\n", r$id[b]);'
REDUCTIONS = [
    *(carried(f"u64 r$id = {start}", f"r$id {operator}= {term};") for operator, start, term in [
        ("+", "5", "v"), ("-", "0", "v"), ("^", "0", "v"), ("*", "1", "v | 1"),
        ("|", "0", "(u64)1 << v % 64"), ("&", "UINT64_MAX", "~((u64)1 << v % 64)")]),
    carried("int r$id = 0", "r$id += (int)(v % 1000) - 500;"),
    carried("unsigned char r$id = 0", "r$id += (unsigned char)v;"),
    carried("long r$id = 0", "if (v % 3 == 0) r$id++;"),
    carried("_Bool r$id = 0", "r$id = r$id || v % 50 == 0;"),
    carried("u64 r$id = UINT64_MAX", "if (v < r$id) r$id = v;"),
    carried("long r$id = -99", "r$id = (long)(v % 99) - 50 > r$id ? (long)(v % 99) - 50 : r$id;"),
    carried("long r$id = -1", "if (v % 5 == 0) r$id = $i;"),
    *(carried(f"long r$id = -1; u64 best$id = {start}",
              f"if (v % 8 {relation} best$id) {{ best$id = v % 8; r$id = $i; }}")
      for relation, start in [(">", 0), (">=", 0), ("<", 9), ("<=", 9)]),
    Piece("r$id += (double)(v % 100000) / 7;", "double r$id = 0;", SHOW_DOUBLE),
    Piece("r$id += sqrt((double)v) * 0.3;", "double r$id = 1;", SHOW_DOUBLE),
    Piece("r$id *= 1 + (float)(v % 100) / 999;", "float r$id = 1;", SHOW_DOUBLE),
    Piece("r$id = fmax(r$id, sin((double)(v % 999)));", "double r$id = -2;", SHOW_DOUBLE),
    Piece("r$id[v % BINS] += v >> 8;", "u64 r$id[BINS] = {0};", SHOW_BINS),
    Piece("global_bins[v % BINS]++;"),
    Piece("$dst[v % 32]++;"),
    Piece("*$dst += (elem)v;"),
    Piece("counter += v;"),
]

OUTPUT = [
    Piece('printf("%ld %lx\\n", $i, v);'),
    Piece("if (v % 4 == 0) putchar('a' + (int)(v % 26));"),
    Piece('if (v % 9 == 0) fprintf(stderr, "%lx\\n", v);'),
]

# Each of these makes an iteration depend on an earlier one, some of them only rarely.
DEPENDENCES = [
    Piece("$src[$i + $step] ^= (elem)v;"),
    Piece("if ($i == $moment) $src[$i + 1] = (elem)v;"),
    Piece("if (v % 40 == 0) $src[v / 40 % 100] = (elem)v;"),
    Piece("$cell = (elem)work(v + $dst[$i - $step]);"),
    Piece("$dst[$i / 2] = (elem)(v + $dst[$i / 2] * 3u);"),
    Piece("$cell = (elem)stateful(v);"),
    Piece("$cell = (elem)counter;\ncounter += v;"),
    Piece("fill(global_scratch, (long)(v % BINS), v);\n$cell = (elem)digest(global_scratch, BINS);"),
    carried("u64 r$id = 1", "r$id = r$id * 33 + v;"),
    carried("u64 r$id = 0", "r$id += v;\n$cell = (elem)r$id;"),
    carried("u64 r$id = 0", "r$id += v % 100;\nif (r$id > 900) r$id = 17;"),
    carried("long r$id = 0", "if (v % 2) $dst[r$id++] = (elem)v;"),
]


def header(rng: Random) -> Header:
    """A header with its types and step chosen."""
    top = rng.choice(HEADERS)
    ends = Piece("", top.opening, top.closing).filled(
        type=rng.choice(SIGNED + UNSIGNED), signed=rng.choice(SIGNED), step=rng.randint(1, 3))
    return Header(ends.before, top.index, top.cell, ends.after)


def leaving(rng: Random, last: bool) -> Piece:
    condition = rng.choice(["$i == $moment", "v % 37 == 0", "v == 1"])
    ways = [Piece(f"if ({condition}) break;"), Piece(f"if ({condition}) return;")]
    return rng.choice([*ways, failure(rng, condition, last), failure(rng, condition, last)])


def loop(rng: Random, last: bool) -> Piece:
    effects = [rng.choice(table) for table in rng.choices([STORES, REDUCTIONS], k=rng.choice([1, 1, 2, 3]))]
    rarer = [(0.15, rng.choice(OUTPUT)), (0.2, rng.choice(DEPENDENCES)),
             (0.5 if last else 0.15, leaving(rng, last))]
    effects += [piece for chance, piece in rarer if rng.random() < chance]
    rng.shuffle(effects)
    top, body = header(rng), joined([rng.choice(VALUES), *effects])
    code = f"{top.opening}\n{body.code}\n{top.closing}"
    if rng.random() < 0.15:
        code = f"for (int pass = 0; pass < 3; pass++) {{\n{code}\n}}"
    return (Piece(code, body.before, body.after).filled(cell=top.cell).filled(i=top.index)
            .filled(step=rng.randint(1, 3), width=ROW_WIDTH, moment=rng.randrange(30)))
