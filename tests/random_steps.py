"""Seeded random steps with nested loops, early exits and lists, in which Python raises no error."""

import random

WHOLE = "a", "b", "c", "s.total", "s.other"
LISTS = "xs", "ys"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, forms, depth):
        """Each {e} becomes a number, {t} a test, {v} a variable, {l} a list that is not empty, and {k} a constant."""
        parts = {
            "e": lambda: self.number(depth - 1),
            "t": lambda: self.test(depth - 1),
            "v": lambda: self.random.choice(WHOLE),
            "l": lambda: self.random.choice(LISTS),
            "k": lambda: self.random.randint(2, 7),
        }
        first, *rest = self.random.choice(forms).split("{")
        return first + "".join(f"{parts[piece[0]]()}{piece[2:]}" for piece in rest)

    def number(self, depth):
        plain = ["{v}", "{v}", "{k}", "dice.d({k})", "(dice.d(9) - 5)", "n.models", "len({l})", "{l}[0]", "{l}[-1]"]
        nested = ["({e} + {e})", "({e} - {e})", "({e} * {e})", "({e} // dice.d(4))", "({e} % {k})", "({e} >> 1)"]
        nested += ["({e} if {t} else {e})", "min({e}, {e})", "abs({e})", "({e} ^ {e})", "int({e} / 1.5)", "({t})"]
        nested += ["s.marks[{e} % 3]", "n.sizes[{e} % 3]", "sum({l}[:{k}])", "max({l})", "{l}.count({e})"]
        nested += ["({e} % (dice.d(3) - 4))", "dice.roll({e} % 3, 6)", "(1 << {e} % 9)", "dice.draw(n.roll)"]
        nested += ["dice.binomial({e} % 40, n.models / 7)", "dice.binomial({k}, {e} % 5 / 4)", "({v} * {v})"]
        nested += ["((1, 2), (3, -4), (5, 6))[{e} % 6 - 3][1]", "sorted({l}, key=lambda k: k % 3)[-1]"]
        return self.fill(plain + nested * (depth > 0), depth)

    def test(self, depth):
        plain = ["dice.d(6) > 3", "{v} < {k}", "n.models > {k}", "dice.d(40) == 1", "s.down[1]", "s.x > {v}"]
        nested = ["({t} and {t})", "({t} or {t})", "(not {t})", "{e} <= {e}", "{e} == {e}", "{e} in {l}"]
        nested += ["dice.chance({e} % 5 / 4)", "{e} > n.models / 2", "('hit' if {t} else 'miss') == 'hit'"]
        return self.fill(plain + nested * (depth > 0), depth)

    def block(self, depth, in_loop):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += self.statement(depth, in_loop)
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        kind = self.random.random()
        if depth and kind < 0.3:
            otherwise = ["else:", *self.block(depth - 1, in_loop)] if kind < 0.15 else []
            return [self.fill(["if {t}:"], 2), *self.block(depth - 1, in_loop), *otherwise]
        if depth and kind < 0.55:
            heads = ["for c in range(n.models):", "for _ in range({e} % 4):", "for b in n.sizes:", "for a in {l}[:3]:"]
            heads += ["while dice.d(3) > 1 and {t}:", "while dice.d(2) == 1:", "for _ in range(2):"]
            return [self.fill(heads, 2), *self.block(depth - 1, True)]
        if kind < 0.68 and depth < 3:
            return [
                self.fill(["if {t}:"], 1),
                "    " + self.random.choice(["return", *["break", "continue"] * 2 * in_loop]),
            ]
        forms = ["{v} = {e} % 50 - 9"] * 4 + ["s.total += {t}", "s.marks[{e} % 3] = {e} % 99", "s.down[1] = {t}"]
        forms += ["s.x = s.x / 2 + {e}", "{l} = dice.pool(1 + {e} % 3, 6)", "{l} = {l}[:2] + [{e} % 9]", "{l}.sort()"]
        forms += ["{l} = [k for k in {l} if k > {k}] + [1]", "xs.insert({e}, 4)\nc = xs.pop(dice.d(len(xs)) - 1)"]
        forms += ["{l}[-1] = {e} % 9", "xs, ys = ys, xs"]
        return self.fill(forms, 3).splitlines()


def source(seed):
    """The body of a step."""
    writer = Writer(seed)
    start = ["a, b, c = dice.d(6), n.models, 0", "xs, ys = [dice.d(6), 2], [3]"]
    body = [line for _ in range(3) for line in writer.statement(3, False)]
    return "\n".join([*start, *body, "s.other = a + 3 * b + 7 * c + sum(xs) - 2 * sum(ys)"])
