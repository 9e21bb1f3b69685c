"""Successive calls, each on a stretch `$out` or `$in` of memory, and recursions."""
from random import Random

from generator.pieces import Piece, carried, failure, joined

CALLS = [
    Piece("fill($out, $n, $id);"),
    Piece("map($out, $in, $n);"),
    Piece("qsort($out, (size_t)$n, sizeof(elem), compare);"),
    carried("u64 r$id", "r$id = digest($in, $n);"),
    carried("u64 r$id", "digest_into(&r$id, $in, $n);"),
    carried("u64 r$id", "r$id = counted($id);"),
    carried("u64 r$id", "struct pair e$id = extremes($in, $n);\nr$id = e$id.high - e$id.low;"),
    carried("u64 r$id", "elem *s$id = copy_sorted($in, $n);\nr$id = digest(s$id, $n);\nfree(s$id);"),
    carried("u64 r$id", "elem t$id[BINS];\nfill(t$id, BINS, $id);\nr$id = digest(t$id, BINS);"),
    carried("u64 r$id = 0", "for (long i = 0; i < $n; i++) r$id = work(r$id + ($in)[i]);"),
]

# What may stand between calls: cheap statements, output, and work that depends on other work.
LINKS = [
    Piece("link += digest($in, $n);"),
    Piece("fill($out, $n, link);"),
    Piece("if (link % 2) map($out, $in, $n);"),
    Piece("link = stateful(link);"),
    Piece("link += counter;"),
    Piece("link += (u64)rand();"),
    Piece("*($out) = (elem)link;"),
    Piece("link ^= *($in);"),
    Piece('printf("%lx\\n", link);'),
]


def calls(rng: Random, last: bool) -> Piece:
    steps = rng.choices(CALLS, k=rng.randint(2, 5)) + rng.choices(LINKS, k=rng.randrange(3))
    if rng.random() < (0.6 if last else 0.15):
        steps.append(failure(rng, f"work(digest($in, $n)) % {rng.choice([2, 1000])} == 0", last))
    rng.shuffle(steps)

    def stretch(base: str, position: int) -> str:
        """Mostly a step's own stretch; else a neighbour's, or one that shares a single cell with it."""
        return f"{base} + " + rng.choices([f"{position} * $n", "0", f"{position} * $n - 1"], [8, 1, 1])[0]

    placed = [step.filled(**{"out": stretch("$dst", position), "in": stretch("$src", position)})
              for position, step in enumerate(steps)]
    return joined([Piece("", "u64 link = 3;", 'printf("%lx\\n", link);'), *placed])


ON_RANGE = """static u64 $name(elem *out, const elem *in, long low, long high)
{
if (high - low <= $leaf) {
u64 sum = 0;
for (long i = low; i < high; i++) { $visit }
return sum;
}
long middle = $split;
u64 first = $name(out, in, low, middle + $overlap);
u64 second = $name(out, in, middle, high);
$merge
return $combine;
}"""

ON_TREE = """static u64 $name(struct node *tree, elem *out)
{
if (!tree) return 1;
$descend
u64 first = $name(tree->left, out);
u64 second = $name(tree->right, out);
$ascend
return $combine;
}"""

COMBINATIONS = ["first + second", "first * 31 + work(second)", "first > second ? first : second"]

# For each recursion: its text, the first call, and the choices for each blank.
RECURSIONS = [
    (ON_RANGE, "$name($dst, $src, 0, $n)", {
        "leaf": ["3", "4", "9"],
        "visit": ["out[i] = (elem)work(in[i]);", "sum += work(in[i]);", "out[i] = (elem)counted(out[i]);",
                  'printf("%lx\\n", work(in[i]));', "sum += stateful(in[i]);",
                  "{ elem own[BINS]; fill(own, 1 + in[i] % BINS, 3); sum += digest(own, 1 + in[i] % BINS);\n"
                  "if (work(in[i]) % 200 == 0) longjmp(escape, 1); }"],
        "split": ["low + (high - low) / 2", "(low + high) / 2", "low + 1 + (high - low) / 4"],
        "overlap": ["0", "0", "0", "1"],
        "merge": ["", "", "map(out + low, out + low, high - low);", "out[high] ^= (elem)first;"],
        "combine": COMBINATIONS}),
    (ON_TREE, "$name($list, $dst)", {
        "descend": ["", "tree->value = (elem)work(tree->value);", "counted(tree->value);",
                    "out[tree->slot] = (elem)work(tree->value);"],
        "ascend": ["first += work(tree->value);", "tree->value ^= (elem)work(first);",
                   "out[tree->slot] += (elem)work(second);", 'printf("%lx\\n", work(first));'],
        "combine": COMBINATIONS}),
]


def recursion(rng: Random, name: str) -> tuple[str, Piece]:
    """Returns the recursive function, and the piece that calls it."""
    text, call, blanks = rng.choice(RECURSIONS)
    function = Piece(text).filled(name=name, **{blank: rng.choice(ways) for blank, ways in blanks.items()})
    return function.code, Piece(f'printf("%lx\\n", {call});').filled(name=name)
