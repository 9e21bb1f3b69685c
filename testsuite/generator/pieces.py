"""What kernels are made of.

A kernel sees `$dst` and `$src`, which may overlap, a count `$n` of at most MAX_COUNT, a `$stride`, the
tables `$order` and `$rows`, and the nodes of `$list`. `$id` makes a piece's variables its own.
"""
from dataclasses import dataclass
from random import Random
from string import Template

# With the strides and steps in use, this keeps every index within the prelude's REACH and SLOTS.
MAX_COUNT = 100
ROW_WIDTH = 8


@dataclass(frozen=True)
class Piece:
    code: str
    before: str = ""
    after: str = ""

    def filled(self, **values: object) -> "Piece":
        return Piece(*(Template(part).safe_substitute(values)
                       for part in (self.code, self.before, self.after)))


def joined(pieces: list[Piece]) -> Piece:
    numbered = [piece.filled(id=number) for number, piece in enumerate(pieces)]
    return Piece("\n".join(piece.code for piece in numbered),
                 "\n".join(piece.before for piece in numbered if piece.before),
                 "\n".join(piece.after for piece in numbered if piece.after))


def carried(declaration: str, code: str) -> Piece:
    """A piece with a variable `r$id`, which is printed at the end."""
    return Piece(code, f"{declaration};", 'printf("%lx\\n", (u64)r$id);')


def failure(rng: Random, condition: str, last: bool) -> Piece:
    """Only the last kernel may end the program, so that all of them run."""
    if not last:
        return Piece(f"if ({condition}) longjmp(escape, 1);")
    return Piece(rng.choice([f"if ({condition}) exit(3);", *[f"assert(!({condition}));"] * 2,
                             f'if ({condition}) {{ fprintf(stderr, "giving up\\n"); exit(4); }}']))
