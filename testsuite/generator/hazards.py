"""Kernels that each lean on one legality check, which the grammar reaches too rarely."""
from random import Random

from generator.pieces import Piece

HELPERS = """static __attribute__((noinline)) u64 {name}_check(const elem *in, long n)
{{
u64 hash = 0;
for (long i = 0; i < 40 * n; i++)
    hash += work(hash + in[i % n]);
if (hash % {odds} == 0)
    longjmp(escape, 1);
return hash;
}}

static __attribute__((noinline)) void {name}_chain(elem *out, long n)
{{
u64 link = {near};
for (long i = 0; i < 20 * n; i++)
    out[i % n] = (elem)(link = work(link));
}}

static __attribute__((noinline)) u64 {name}_sample(u64 x, long samples)
{{
for (long i = 0; i < samples{cut}; i++)
    x = work(work(x) + (u64)rand());
return x;
}}"""

HAZARDS = [
    # An iteration changes the index that the guard has read for it.
    """int *aside = slot_table + hidden({near} % 2);
for (long i = 0; i < $n; i++) {{
aside[i] = (int)(work((u64)i) % {odds});
$dst[$order[i]] = (elem)work($dst[$order[i]] + (u64)i);
}}""",
    # No guard can bound the read, which may meet the writes.
    """for (long i = 0; i < $n; i++) {{
long back = 0;
while (work((u64)(back + i)) % {odds})
    back++;
$dst[i] = (elem)work($src[i - back]);
}}""",
    # A buffer is filled through a cursor, and now and then read beyond it.
    """for (long i = 0; i < $n; i++) {{
long used = 0;
for (u64 k = 0; k < BINS - 1; k++)
    if ((k * 7 + (u64)i) % 3)
        global_scratch[used++] = (elem)work(k + (u64)i);
$dst[i] = (elem)digest(global_scratch, used + (i % 23 == {near}));
}}""",
    # Inner loops sweep a buffer, and now and then leave a gap in it or read past what they wrote.
    """for (long i = 0; i < $n; i++) {{
int split = (int)(i % 5), used = 4 + (int)($src[i] % 4);
for (int k = 0; k < split; k++)
    global_scratch[k] = (elem)($src[i] + (u64)k);
for (int k = split + (i % 31 == 4 * {near}); k < used; k++)
    global_scratch[k * {stride}] = (elem)($src[i] * (u64)k);
u64 sum = 0;
for (int k = used - (i % 37 != 5 * {near}); k >= 0; k--)
    sum = sum * 3 + global_scratch[k];
$dst[i] = (elem)work(work(sum));
}}""",
    # A sum that is needed at an early exit.
    """u64 sum = 0;
for (long i = 0; i < $n; i++) {{
u64 v = work(work($src[i]) + work((u64)i));
sum += v;
if (i > 9 && v % {odds} == 0)
    break;
}}
printf("%lx\\n", sum);""",
    # The later call overwrites what the earlier one reads.
    """u64 hash = 0;
for (long i = 0; i < 40 * $n; i++)
    hash += work(hash + $dst[i % $n]);
{name}_chain($dst, $n);
printf("%lx\\n", hash);""",
    # The earlier call may fail, and then the later one must leave no trace.
    """u64 hash = {name}_check($src, $n);
{name}_chain($dst, $n);
printf("%lx\\n", hash);""",
    # A callee draws random numbers, equally many each time unless it is cut short.
    """for (long i = 0; i < $n; i++)
$dst[i] = (elem){name}_sample($src[i], $stride + 2);
printf("%d\\n", rand());""",
    # Iterations allocate nodes, and link them where a later one now and then finds them.
    """struct node *heads[SLOTS] = {{0}};
for (long i = 0; i < $n; i++) {{
u64 v = work(work($src[i]) + work((u64)i));
struct node *fresh = xmalloc(sizeof *fresh), **head = &heads[v % (SLOTS >> {near})];
fresh->slot = i;
fresh->next = *head;
*head = fresh;
for (struct node *at = *head; at; at = at->next)
    v = work(v + (u64)at->slot);
$dst[i] = (elem)v;
}}
for (long i = 0; i < SLOTS; i++)
for (struct node *at = heads[i], *next; at; at = next)
    next = at->next, counter = counter * 3 + (u64)at->slot, free(at);""",
]


def hazard(rng: Random, name: str) -> tuple[str, Piece]:
    """Returns the functions that the kernel calls, and its body."""
    choices = {"name": name, "odds": rng.randint(2, 7), "near": rng.randrange(8),
               "stride": rng.choice([1, 1, 1, 2]), "cut": rng.choice(["", "", " && x % 5"])}
    return HELPERS.format(**choices), Piece(rng.choice(HAZARDS).format(**choices))
