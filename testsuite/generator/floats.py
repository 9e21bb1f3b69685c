"""Loops of floating-point products and sums, whose bits show where GCC has fused the two."""
from random import Random

from generator.pieces import Piece

CONSTANTS = ["0.3", "1.7", "0.999"]


def expression(rng: Random, values: list[str], depth: int = 0) -> str:
    if depth == 2 or rng.random() < 0.25:
        return rng.choice([values[-1], rng.choice(values), rng.choice(values), rng.choice(CONSTANTS)])
    form = rng.choice(["({} * {})", "({} * {})", "({} + {})", "({} - {})", "({} + {})",
                       "({} / (2 + sin({})))"])
    return form.format(expression(rng, values, depth + 1), expression(rng, values, depth + 1))


def steps(rng: Random, values: list[str], stem: str) -> str:
    """Defines more values, and adds them to `values`."""
    lines = []
    for number in range(rng.randint(1, 3)):
        name, start = f"{stem}{number}", rng.choice(["0", "1", values[0]])
        bound = rng.choice(["count", "count", "16"])
        update = rng.choice([f"{name} * 0.5 + sin({expression(rng, [*values, name])})",
                             f"{name} + reals[j] * {expression(rng, [*values, 'reals[j + 1]'], 1)}"])
        lines.append(rng.choice([
            f"double {name} = {expression(rng, values)};",
            f"double {name} = {values[-1]} > 0.4 ? {expression(rng, values)} : {start};",
            *[f"double {name} = {start};\nfor (long j = 0; j < {bound}; j++) {name} = {update};"] * 2]))
        values.append(name)
    return "\n".join(lines)


def floats(rng: Random, name: str) -> tuple[str, Piece]:
    """Returns a function for the kernel to call, and its body."""
    inner, values = ["x", "y"], ["scale", "reals[i]"]
    helper = f"static double {name}_real(const double *reals, double x, double y, long count)\n" \
             f"{{\n{steps(rng, inner, 'd')}\n" \
             f"return {expression(rng, inner)};\n}}"
    lines = [steps(rng, values, "f")]
    if rng.random() < 0.5:
        lines.append(f"double g = {name}_real(reals, {expression(rng, values, 1)}, {values[-1]}, count);")
        values.append("g")
    result = expression(rng, values)
    lines.append(rng.choice([f"results[i] = {result};", f"results[i] += {result};", f"sum += {result};",
                             f'printf("%a\\n", {result});']))
    before = f"""long count = {rng.choice(["$n", "$n", "64"])};
double reals[SLOTS], results[SLOTS], sum = 0, scale = {rng.choice(["1.0 / (double)(count + 3)", "0.7"])};
for (int i = 0; i < SLOTS; i++) results[i] = reals[i] = 3.0 / (i + 4 + (double)count);"""
    return helper, Piece("\n".join(["for (long i = 0; i < count; i++) {", *lines, "}"]), before,
                         'for (long i = 0; i < count; i++) printf("%a\\n", results[i]);\n'
                         'printf("%a\\n", sum);')
