"""Writes random small programs, and compares their compiled results with CPython's.

For a long run: cd plugins/tools/fast/tests && python -m compiling.fuzzer FIRST_SEED COUNT
"""

import collections
import faulthandler
import itertools
import random
import re
import runpy
import sys
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from compiling.harness import Comparer, in_python
from turnkit_fast.compiler.errors import Refusal

HEADER = """\
import itertools, math
from collections import Counter, deque

def clip(n):
    return max(-3, min(n, 70))

def descend(n, step):
    return n if n <= 0 or n > 60 else descend(n - abs(step) - 1, step) * 2 + n

"""
EDGES = [2**31, 2**32 - 1, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**64, -(2**70) + 3, 255, -128]
# In a form, <i> stands for any int expression, <t> for a tuple, and so on. <m> is of mixed type.
FORMS = {
    "i": """<i> + <i>; <i> - <i>; <i> * <i>; <i> // <i>; <i> % <i>; <i> & <i>; <i> | <i>; <i> ^ <i>
        <i> << clip(<i>); <i> >> <i>; <i> ** (<i> % 4); -<i>; ~<i>; abs(<i>); min(<i>, <i>)
        max(<i>, <i>, <i>); <i>.bit_length(); <i>.bit_count(); int(<f>); round(<f>); <b> + <b>
        math.floor(<f>); math.gcd(<i>, <i>); math.isqrt(abs(<i>)); divmod(<i>, <i>)[<b>]; int(<b>)
        len(<t>); len(<s>); len(<e>); len(<d>); sum(<t>); sum(<e>); max(<t>, default=<i>); min(<l>)
        <t>[<i>]; <l>[<i> % 3 - 1]; <t>.count(<i>); <l>.index(<i>); <d>.get(<i>, <i>); <d>[<i>]
        <s>.find(<s>); <s>.count(<s>); ord(<s>[0]); <i> if <b> else <i>; <i> or <i>; <i> and <i>
        sum(<i> for x in <t> if <b>); (lambda x: <i>)(<i>); descend(<i>, <i>); (<i>, <i>)[<i> % 2]
        next((x for x in <l> if <b>), <i>); max(<t>, key=lambda x: <i>); pow(<i>, 5, 97); -<b>
        Counter(<t>)[<i>]; len(range(clip(<i>), clip(<i>), <i> % 7 - 3)); <p>[<i> % 2]; round(<i>, -1)""",
    "f": """<f> + <f>; <f> - <i>; <i> * <f>; <f> / <f>; <i> / <i>; <f> // <f>; <f> % <f>; -<f>
        abs(<f>); float(<i>); math.sqrt(<f>); <f> ** 2; 2.0 ** clip(<i>); <f> if <b> else <f>
        math.copysign(<f>, <f>); min(<f>, <f>); sum((x / 7 for x in <t>), 0.0); math.tanh(<f>)""",
    "b": """<i> < <i>; <i> == <i>; <i> <= <i> < <i>; <i> >= <f>; <f> == <i>; <f> > <f>; not <m>
        <b> and <b>; <b> or <b>; <b> ^ <b>; <i> in <t>; <i> in <e>; <i> not in <d>; <s> in <s>
        <t> < <t>; <t> == <t>; <l> >= <l>; <s> <= <s>; <e> <= <e>; <e> == <e>; <m> == <m>; bool(<m>)
        any(<b> for x in <t>); all(<b> for x in <l>); <m> is None; <s>.startswith(<s>); <s>.isdigit()
        isinstance(<m>, int); <p> in <q>; <p> < <p>; <d> == <d>; <m> in <t>; <i> in range(-2, 9, 3)""",
    "t": """<t> + <t>; <t> * (<i> % 3); <t>[<i>:]; <t>[:<i>]; <t>[<i>:<i>:<i> % 5 - 2]; <t>[::-1]; ()
        (<i>,); (<i>, <i>, <i>); (*<t>, <i>); tuple(<l>); tuple(<i> for x in <t>); tuple(sorted(<e>))
        tuple(x for x in <t> if <b>); tuple(<d>); tuple(<d>.values()); <t> if <b> else <t>; <p>
        tuple(x + y for x, y in zip(<t>, <l>)); tuple(itertools.accumulate(<t>)); <t> or <t>
        tuple(deque(<t>, maxlen=2)); tuple(n * x for n, x in enumerate(<t>, <i>)); tuple(map(abs, <p>))""",
    "l": """list(<t>); [<i>, <i>]; [<i>] * (<i> % 4); <l> + <l>; <l>[<i>:<i>]; sorted(<t>); []
        sorted(<l>, key=lambda x: <i>, reverse=<b>); [<i> for x in <t> if <b>]; list(reversed(<t>))
        [x - y for x in <t> for y in range(<i> % 3)]; list(filter(None, <l>)); list(range(<i> % 5))
        [x * y for x, y in itertools.combinations(<t>[:5], 2)]; [x - y for x, y in sorted(<q>)]
        [len(list(run)) for _, run in itertools.groupby(<t>)]; list(itertools.chain(<t>, <l>))""",
    "s": """<s> + <s>; <s> * (<i> % 3); <s>[<i>:<i>]; <s>[<i>]; <s>[::-1]; str(<i>); f"{a}:{b:02d}"
        <s>.replace(<s>, <s>); <s>.upper(); <s>.strip(); <s>.join(map(str, <t>)); "XO."[<i> % 3]
        <s> if <b> else <s>; "".join(sorted(<s>)); <s>.split()[0]; chr(97 + <i> % 26); <s> or <s>""",
    "e": """set(<t>); {<i>, <i>}; frozenset(<l>); <e> | <e>; <e> & <e>; <e> - <e>; <e> ^ <e>
        {<i> for x in <t>}; <e>.union(<t>); set(<d>); <e> if <b> else <e>""",
    "d": """{<i>: <i>, <i>: <i>}; {x: <i> for x in <t>}; dict(zip(<t>, <l>)); <d> | <d>
        dict(enumerate(<t>)); dict.fromkeys(<t>, <i>); dict(Counter(<l>))""",
    "p": "(<i>, <i>); divmod(<i>, 5); <p>[::-1]; tuple(x + y for x, y in zip(<p>, <p>)); max(<p>, <p>)",
    "q": "{<p>, <p>}; set(zip(<t>, <t>)); <q> | <q>; <q> - {<p>}; set(enumerate(<t>)); <q> & <q>",
    "m": "<i>; <f>; <b>; <s>; <t>; None; <m> if <b> else <m>; <m> or <m>; <m> and <m>; <d>.get(<i>)",
}
CHANGES = """i1 = <i>; i2 += <i>; i1, i2 = <p>; i1 ^= <i>; f1 = <f>; t1 = <t>[:9]; s1 = <s>[:9]; m1 = <m>
    l1.append(<i>); l1[<i> % 3 - 1] = <i>; l1 += <t>[:3]; i1 = l1.pop(); l1.insert(<i> % 9 - 4, <i>)
    l1.sort(); l1.reverse(); l1 = <l>[:9]; l2 = l1; l2.append(<i>); del l1[<i>:<i>]; l1[<i>:] = <t>[:3]
    e1.add(<i>); e1.discard(<i>); e1 |= <e>; e1 -= <e>; d1[<i>] = <i>; d1.pop(<i>, None); q1.add(<p>)
    d1.setdefault(<i>, <i>); i1, *l1 = <t>[:9]; p1 = <p>; i2 = (i1 := <i>) + 1; q1 ^= <q>"""
BLOCKS = ["if <b>:", "for x in <t>[:4]:", "for x in range(<i> % 4):", "try:", "while fuel and <b>:"]
START = "i1, i2, f1, t1, s1, m1, p1, x, fuel = a, 1, 0.5, xs, s, None, (a, b), b, 5"
CONTAINERS = "l1, l2, e1, d1, q1 = [*xs, 1], [a], {1, 2}, {1: a}, {(0, 1)}"
ALL = "i1, i2, f1, t1, s1, m1, p1, tuple(l1), tuple(l2), frozenset(e1), tuple(d1.items()), frozenset(q1)"
LEAVES = {
    "i": "a; b; i1; i2; x; 0; 1; 2; -1; 3; 7; 64",
    "f": "f1; 0.5; -2.0; 0.0; 1e18; float(a)",
    "b": "True; False; a > b; b == 1",
    "t": "xs; t1; (1, 2, 3)",
    "l": "l1; l2",
    "s": "s; s1; ''; 'a'; 'ab'",
    "e": "e1; {1, 5}",
    "d": "d1; {0: 1, 2: 3}",
    "p": "p1; (b, a); (1, 0)",
    "q": "q1",
    "m": "m1; None",
}


class Writer:
    """Writes programs by filling the placeholders of random forms with further random forms."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pick(self, forms):
        return self.rng.choice(re.split("[;\n]", forms)).strip()

    def fill(self, form, depth):
        return re.sub(r"<(\w)>", lambda found: self.expression(found[1], depth), form)

    def expression(self, kind, depth):
        if depth > 0 and self.rng.random() < 0.75:
            return f"({self.fill(self.pick(FORMS[kind]), depth - 1)})"
        is_edge = kind == "i" and self.rng.random() < 0.04
        return f"({self.rng.choice(EDGES) if is_edge else self.pick(LEAVES[kind])})"

    def statements(self, count, depth, in_loop=False):
        lines = []
        for _ in range(count):
            if depth and self.rng.random() < 0.4:
                lines += self.block(depth - 1, in_loop)
            elif in_loop and self.rng.random() < 0.2:
                lines += [self.fill("if <b>: ", 1) + self.pick("break; continue")]
            else:
                lines += [self.fill(self.pick(CHANGES), 1)]
        return lines

    def block(self, depth, in_loop):
        def body(in_loop):
            return ["    " + line for line in self.statements(2, depth, in_loop)]

        head = self.fill(self.rng.choice(BLOCKS), 1)
        lines = [head]
        if head.startswith("while"):
            lines.append("    fuel -= 1")
        lines += body(in_loop or head.startswith(("for", "while")))
        if head == "try:":
            caught = self.pick("IndexError; LookupError; ValueError; ZeroDivisionError; Exception")
            return [*lines, f"except {caught}:", *body(in_loop)]
        return [*lines, "else:", *body(in_loop)] if self.rng.random() < 0.3 else lines

    def program(self):
        if self.rng.random() < 0.5:
            body = [f"return {self.expression(self.pick('i; i; f; b; t; s; m'), 4)}"]
        else:
            body = [*self.statements(3, 2), f"return {ALL}"]
        return "\n    ".join([f"{HEADER}def f(a, b, xs, s):", START, CONTAINERS, *body]) + "\n"

    def arguments(self):
        rng = self.rng
        ints = [*range(-4, 9), *range(4), *(EDGES if rng.random() < 0.3 else ())]
        words = ["", "a", "b2", "X.O", "ab ba", "12", "aXa", " a "]
        return [
            (*rng.choices(ints, k=2), tuple(rng.choices(ints, k=n % 6)), rng.choice(words))
            for n in range(40)
        ]


class Outcome(NamedTuple):
    """What came of one program."""

    agreed: int
    """For how many arguments compiled code gave CPython's result."""
    stops: list[str]
    """The reason for each stop where CPython has a result."""
    refusal: str | None = None

    def summary(self):
        if self.refusal:
            return "refused"
        return "stopped" if self.stops else "agreed"


def useful_program(seed, folder):
    """Returns the path, function and arguments of the seed's first program that mostly returns.

    Many random programs raise an exception for every argument, and so have no result to compare.
    """
    writer = Writer(seed)
    for attempt in itertools.count():
        path = Path(folder, f"program{seed}_{attempt}.py")
        path.write_text(writer.program())
        with warnings.catch_warnings(action="ignore"):
            function = runpy.run_path(str(path))["f"]
        cases = writer.arguments()
        errors = [case for case in cases if isinstance(in_python(function, case), Exception)]
        if len(errors) <= len(cases) // 2:
            break
    return path, function, cases


def trial(seed, folder):
    """Compares one random program with CPython. Raises an AssertionError for a wrong result."""
    path, function, cases = useful_program(seed, folder)
    try:
        comparer = Comparer(function, cases)
        for arguments in cases:
            comparer.check(arguments)
    except Refusal as refusal:
        return Outcome(0, [], str(refusal))
    except Exception as error:
        error.add_note(f"Seed {seed}:\n{path.read_text().removeprefix(HEADER)}")
        raise
    return Outcome(comparer.answers, comparer.stops)


if __name__ == "__main__":
    faulthandler.enable()
    first, count = map(int, sys.argv[1:])
    tally = collections.Counter()
    with tempfile.TemporaryDirectory() as drafts:
        for number in range(first, first + count):
            try:
                tally[trial(number, drafts).summary()] += 1
            except Exception as failure:
                tally["WRONG"] += 1
                print(f"{failure!r:.600}", *failure.__notes__, sep="\n", flush=True)
    print(dict(tally))
    sys.exit(1 if tally["WRONG"] else 0)
