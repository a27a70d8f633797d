"""Small functions that cover the compiled language. Each takes two ints, a tuple and a string."""

# ruff: noqa: B023, B905, C408, E741, UP031, UP033

import bisect
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import Counter, defaultdict, deque, namedtuple
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

import attrs

CASES = [
    (a, b, xs, s)
    for (a, b), xs, s in zip(
        itertools.product([-7, -1, 0, 1, 2, 5, 13], [-3, 0, 1, 2, 4]),
        itertools.cycle([(), (3,), (1, 2), (2, 0, 2), (5, 3, 8, 1, 3), (0, -1, 4, 4, 9, 2, 7, 7)]),
        itertools.cycle(["", "a", "b2", "X.O", "ab ba c", "12", "aXaXa", "-5", " a1 ", "ba", "OO"]),
    )
]


class Colour(enum.Enum):
    RED = 1
    BLUE = 2

    @property
    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED

    def sign(self):
        return 3 - 2 * self.value


class Rank(enum.IntEnum):
    LOW, MID, HIGH = range(3)


class Mark(enum.StrEnum):
    X, O = "X", "O"


class Side(enum.Flag):
    TOP, LEFT, RIGHT = 1, 2, 4


class Point(NamedTuple):
    row: int
    column: int = 0

    def __add__(self, other):
        return Point(self.row + other[0], self.column + other[1])

    @property
    def size(self):
        return abs(self.row) + abs(self.column)

    @classmethod
    def diagonal(cls, n):
        return cls(n, column=n)


Pair = namedtuple("Pair", "left right")


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "s"
    note: int = dataclasses.field(default=0, compare=False)


@dataclasses.dataclass(frozen=True)
class Sorted:
    items: tuple
    total: int = dataclasses.field(init=False)

    def __post_init__(self):
        object.__setattr__(self, "items", tuple(sorted(self.items)))
        object.__setattr__(self, "total", sum(self.items))


@attrs.frozen
class Hand:
    cards: frozenset = attrs.field(converter=frozenset)
    _spare: int = 2
    size: int = attrs.Factory(lambda self: len(self.cards), takes_self=True)

    @staticmethod
    def twice(n):
        return 2 * n


@dataclasses.dataclass
class Tally:
    seen: list = dataclasses.field(default_factory=list)
    total: int = 0


class Forest:
    def __init__(self, size):
        self.__parent = list(range(size))

    def find(self, item):
        if self.__parent[item] != item:
            self.__parent[item] = self.find(self.__parent[item])
        return self.__parent[item]

    def join(self, one, other):
        self.__parent[self.find(one)] = self.find(other)


class Shape:
    sides = 0

    def area(self, n):
        return n * self.sides


class Square(Shape):
    sides = 4

    def area(self, n):
        return super().area(n) + 1


class Grid:
    __slots__ = ("cells",)

    def __init__(self, cells):
        self.cells = tuple(cells)

    def __eq__(self, other):
        return self.cells == other.cells if isinstance(other, Grid) else NotImplemented

    def __hash__(self):
        return hash(self.cells)

    def __getitem__(self, index):
        return self.cells[index]

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        return iter(self.cells)

    def __repr__(self):
        return f"Grid{self.cells}"


SHAPES = (Shape(), Square())
NEAR = {n: [n - 1, n + 1] for n in range(-20, 20)}
LINES = [frozenset(line) for line in ((1, 2), (3, 8), (2, 0), (4, 9, 7))]
WORDS = {"ab", "b2", "X.O", "ba"}
VALUES = {"a": 1, "X": 2.5, "O": None}
TURNS = [lambda r, c: (r, c), lambda r, c: (c, -r), lambda r, c: (-r, -c)]
SECOND = operator.itemgetter(1)


@functools.cache
def table(size):
    return [[row * size + column for column in range(size)] for row in range(size)]


@functools.lru_cache(maxsize=None)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item
    yield 100


def subsets(items):
    if not items:
        yield ()
        return
    for rest in subsets(items[1:]):
        yield rest
        yield (items[0], *rest)


def adder(n):
    return lambda m, k=1: n + m * k


def checked(n):
    if n < 0:
        raise ValueError(f"{n} is negative")
    return n


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


# Numbers.


def case_arithmetic(a, b, xs, s):
    return a + b, a - b, a * b, -a, +a, ~a, abs(a), a & b, a | b, a ^ b, a // b, a % b, a / b


def case_shifts(a, b, xs, s):
    return a << 70 * b, 11 >> 32 * b, a >> b, (1 << 20 * abs(a)) - 1 >> 3, (a << 90).bit_length()


def case_wide_division(a, b, xs, s):
    big = a * 10**40 + b
    return big // 7, big % 1000003, divmod(big, -(10**21) - b), (big * big).bit_count(), big**2 > 0


def case_powers(a, b, xs, s):
    return a**2, 2**b, 3 ** abs(a), (-1) ** abs(a), pow(a, 5, 7), a**b, 1.5**a, abs(a) ** 0.5


def case_bools(a, b, xs, s):
    yes, no = a > b, not a
    return yes + no, yes & no, yes | 2, -yes, yes * 1.5, (5, 6)[yes], int(yes), yes is True, str(no)


def case_floats(a, b, xs, s):
    x = a / 4
    return x // 0.3, x % -0.7, round(x), round(x / 3, 2), round(a * 0.125, 2), int(x), -x, x < b


def case_math(a, b, xs, s):
    exact = (
        math.floor(a / 2),
        math.ceil(a / 2),
        math.gcd(a, b),
        math.lcm(a, b),
        math.isqrt(a * a + 5),
    )
    counts = math.comb(abs(a), 2), math.factorial(abs(b)), math.prod(xs), math.copysign(1, a)
    return exact, counts, math.tanh(a), math.exp(b), math.log(abs(a) + 1), math.hypot(a, b)


def case_sums_of_floats(a, b, xs, s):
    return sum(x / 10 for x in xs), sum([0.1] * abs(a), b), sum((1e16, a, -1e16, 0.5))


def case_mixed_numbers(a, b, xs, s):
    best = -math.inf
    for x in xs:
        best = max(best, x if x % 2 else x / 2)
    return best, min(a, 0.5), max(True, b), a == 1.0


# Tuples, lists and strings.


def case_indexing(a, b, xs, s):
    return xs[b], s[b], (a, "x", None, 2.5)[b], [1, 2, 3][b], range(a, 40, 3)[b]


def case_slices(a, b, xs, s):
    return (
        xs[a:b],
        xs[b:],
        xs[::-1],
        xs[a::2],
        s[:b],
        s[b:a:-1],
        tuple(range(9)[b:a]),
        xs[:: b or 1],
    )


def case_tuples(a, b, xs, s):
    found = (xs + (a,), (b,) * a, (*xs, s, *xs[:1]), xs * b, xs.count(a), a in xs, len(xs))
    return found, xs < (a, b), (a, b) <= (b, a), xs == (1, 2), (s, a) > ("a", 0), xs.index(2)


def case_unpacking(a, b, xs, s):
    first, *middle, last = xs
    (p, q), r = (a, b), s
    p, q = q, p
    [u, v] = map(abs, (p, q))
    return first, tuple(middle), last, r, u, v


def case_list_methods(a, b, xs, s):
    items = list(xs)
    items.append(a)
    items.insert(b, 50)
    items += [b] * 2
    items.extend(range(b))
    items.remove(b)
    items[0] -= items.pop() + items.pop(0)
    items.reverse()
    copied = items.copy()
    del items[-1]
    copied.sort(reverse=True)
    return tuple(items), tuple(copied), copied.index(copied[-1]), items == copied[:-1]


def case_slice_assignment(a, b, xs, s):
    items = list(xs)
    items[b:a] = "xy"
    del items[::3]
    items[::-1] = items
    return tuple(items)


def case_aliasing(a, b, xs, s):
    rows = [[0] * 2] * 2
    rows[0][1] = a
    other = rows[1] if b else [7, 7]
    other[0] = s
    return tuple(map(tuple, rows)), other is rows[0]


def case_a_list_grows_in_its_own_loop(a, b, xs, s):
    queue = [abs(a)]
    for n in queue:
        if n:
            queue.append(n // 2)
    return tuple(queue)


def case_sorting(a, b, xs, s):
    many = [(n * a) % 11 for n in range(50)]
    by_key = sorted(enumerate(many), key=SECOND, reverse=b > 0)
    return tuple(by_key), "".join(sorted(s)), tuple(sorted(xs, key=lambda x: (x % 3, -x)))


def case_string_methods(a, b, xs, s):
    cut = tuple(s.split()), tuple(s.split("X")), s.strip(), s.rstrip("a"), s.partition("a")
    found = (
        s.find("a"),
        s.rfind("a"),
        s.count("a"),
        s.count("aX"),
        "Xa" in s,
        s.startswith(("a", "1")),
    )
    changed = (
        s.upper(),
        s.swapcase(),
        s.replace("a", "<>"),
        s.zfill(4),
        s.ljust(3, "."),
        s[::-1] * b,
    )
    return cut, found, changed, s.isdigit(), s.islower(), s < "b", s.endswith("a")


def case_building_strings(a, b, xs, s):
    word = ""
    for x in xs:
        word += "abcdefghij"[x] if x else "-"
    return (
        word,
        ",".join(map(str, xs)),
        f"{s}:{a * 1000:06d}{b:b}",
        "%s-%d" % (s, a),
        f"{a}{s}",
    )


def case_characters(a, b, xs, s):
    return chr(ord("h") + a), tuple(ord(c) - 97 for c in s), bin(a * 99).count("1"), str(xs), int(s)


# Sets, dicts and deques.


def case_small_sets(a, b, xs, s):
    mine, theirs = set(xs), {a, b, 2}
    mine.discard(3)
    algebra = [mine | theirs, mine & theirs, mine - theirs, mine ^ theirs]
    tests = mine <= theirs, mine == theirs, mine.isdisjoint(theirs), 2.0 in theirs, s in mine
    return tuple(map(frozenset, algebra)), tests, len(mine), tuple(sorted(mine))


def case_sets_of_anything(a, b, xs, s):
    seen = {s, None, xs, (a, b), frozenset(xs), 1000 * a}
    seen |= {(x, s) for x in xs}
    seen -= {None, (0, 0)}
    seen.add(Point(a, b))
    return len(seen), (a, b) in seen, frozenset(reversed(xs)) in seen, "a" in seen, s in WORDS


def case_constant_sets(a, b, xs, s):
    mine = frozenset(xs)
    return sum(line <= mine for line in LINES), LINES[b] - mine, a in {1, 5}, len(WORDS - {s})


def case_dicts(a, b, xs, s):
    squares = {x: x * x for x in (*xs, *range(a))}
    squares[b] = squares.get(b, 0) + 1
    squares.setdefault(a, -1)
    squares.pop(3, None)
    del squares[b]
    merged = {**squares, "s": s} | dict(k=1)
    return (
        tuple(squares.items()),
        tuple(merged),
        sum(squares.values()),
        a in squares,
        merged == squares,
    )


def case_constant_dicts(a, b, xs, s):
    letters = tuple(VALUES.get(c, "?") for c in s)
    return (
        tuple(NEAR[a + b]),
        letters,
        VALUES.get(s),
        tuple(k for k, v in VALUES.items() if v),
        NEAR[a * 9][0],
    )


def case_counters(a, b, xs, s):
    counts = Counter(xs)
    counts[a] += 2
    counts.subtract([b])
    both = counts + Counter({2: 1}) - Counter(xs[:2])
    return (
        tuple(counts.most_common(2)),
        counts[99],
        tuple(both.elements()),
        max(counts, key=counts.get),
    )


def case_defaultdicts(a, b, xs, s):
    groups, totals = defaultdict(list), defaultdict(int)
    for x in xs:
        groups[x % 3].append(x)
        totals[s[:1]] += x
    return tuple((k, tuple(v)) for k, v in groups.items()), totals["a"], tuple(dict.fromkeys(xs))


def case_deques(a, b, xs, s):
    queue = deque(xs, maxlen=6)
    queue.append(a)
    queue.appendleft(b)
    queue.rotate(a)
    first = queue.popleft()
    return first, tuple(queue), queue[-1], len(queue), bool(queue), b in queue


def case_heaps(a, b, xs, s):
    heap = [(x * a, x) for x in xs]
    heapq.heapify(heap)
    heapq.heappush(heap, (b, b))
    ordered = sorted(xs)
    bisect.insort(ordered, a)
    return heapq.heappop(heap), tuple(heap), tuple(ordered), bisect.bisect_left(ordered, b)


def case_copies(a, b, xs, s):
    grid = [list(xs), [a]]
    deep, shallow = copy.deepcopy(grid), copy.copy(grid)
    grid[1][0] = b
    return deep[1][0], shallow[1][0]


# Iteration.


def case_builtins(a, b, xs, s):
    found = any(x > a for x in xs), all(xs), min(xs, default=None), max(a, b, 3), sum(xs, a)
    pairs = tuple(zip(xs, s)), tuple(enumerate(s, b)), tuple(reversed(xs)), tuple(filter(None, xs))
    return found, pairs, tuple(map(operator.add, xs, xs[1:])), max(s, key=ord, default="")


def case_transposing(a, b, xs, s):
    grid = [[x, x * a, b] for x in xs]
    return tuple(zip(*grid)), tuple(zip(*grid[::-1], strict=True)), tuple(zip(xs, s, range(a)))


def case_ranges(a, b, xs, s):
    return tuple(range(a, b, -2)), len(range(b, a)), 4 in range(b, a, 2), tuple(range(9, a, b))


def case_generators(a, b, xs, s):
    numbers = evens(xs)
    first, second = next(numbers), next(numbers, None)
    return first, second, tuple(numbers), tuple(numbers), tuple(zip(evens(xs), itertools.count(a)))


def case_generators_are_lazy(a, b, xs, s):
    seen = set()
    fresh = (x for x in xs if x not in seen)
    found = []
    for x in fresh:
        seen.add(x)
        found.append(x)
    scaled = (x * a for x in xs)
    first = next(scaled, None)
    a = 100
    return tuple(found), first, tuple(scaled)


def case_chosen_generators(a, b, xs, s):
    items = evens(xs) if a > 0 else (x for x in s) if a else reversed(xs)
    rows = iter(xs)
    return tuple(items), tuple(zip(rows, rows))


def case_recursive_generators(a, b, xs, s):
    return tuple(part for part in subsets(xs[:5]) if sum(part) > a)


def case_combinatorics(a, b, xs, s):
    few = xs[:4]
    picks = tuple(itertools.combinations(few, 2)), tuple(itertools.combinations(few, abs(b)))
    orders = tuple(itertools.permutations(few[:3])), tuple(itertools.permutations(s[:3], 2))
    grids = tuple(itertools.product(few, "ab")), tuple(itertools.product((0, 1), repeat=abs(b)))
    return picks, orders, grids, tuple(itertools.combinations_with_replacement(few, 2))


def case_itertools(a, b, xs, s):
    runs = tuple((key, len(list(group))) for key, group in itertools.groupby(xs, lambda x: x > a))
    chained = tuple(itertools.chain(xs, s)), tuple(itertools.chain.from_iterable([xs, xs[:1]]))
    cut = (
        tuple(itertools.islice(itertools.cycle(xs), 1, 6, 2)),
        tuple(itertools.dropwhile(bool, xs)),
    )
    sums = tuple(itertools.accumulate(xs, initial=a)), tuple(itertools.pairwise(xs))
    return runs, chained, cut, sums, tuple(itertools.zip_longest(xs, s))


def case_loops(a, b, xs, s):
    for x in xs:
        if x == a:
            break
        if x < b:
            continue
        last = x
    else:
        x = "none"
    while (a := a - 3) > 0:
        b += a
    return x, b, last


def case_comprehensions(a, b, xs, s):
    doubled = [y for x in xs if (y := 2 * x) > a]
    nested = [(x, c) for x in xs if x for c in s if c != "a"]
    return (
        tuple(doubled),
        tuple(nested),
        frozenset({x % 3 for x in xs}),
        tuple([x for x in xs if x] or [None]),
    )


# Functions and classes.


def case_closures(a, b, xs, s):
    count = 0

    def bump(by=1, *more, scale=a):
        nonlocal count
        count += (by + sum(more)) * scale
        return count

    bump(), bump(2, 3, 4, scale=b), bump(*xs)
    late = [lambda: n for n in (1, 2)]
    return count, adder(a)(b, k=2), late[0](), tuple(turn(a, b) for turn in TURNS), TURNS[b](a, 1)


def case_functools(a, b, xs, s):
    clamp = functools.partial(max, a)
    folded = functools.reduce(operator.xor, xs, 0), functools.reduce(lambda t, x: (x, *t), xs, ())
    return clamp(b), folded, table(3)[b][a % 3], table(abs(a) + 1)[-1][-1], fibonacci(60 + a)


def case_flood_fill(a, b, xs, s):
    seen, size = set(), 0

    def fill(row, column):
        nonlocal size
        if not (0 <= row < 6 and 0 <= column < 6) or (row, column) in seen or row + column == a:
            return
        seen.add((row, column))
        size += 1
        for step in (-1, 1):
            fill(row + step, column)
            fill(row, column + step)

    fill(abs(b), 0)
    return size, frozenset(seen), is_even(abs(a))


def case_enums(a, b, xs, s):
    colour, rank, mark = Colour(1 + a % 2), Rank(b % 3), Mark.X if a else Mark.O
    sides = Side.TOP | Side.LEFT if a > 0 else Side.RIGHT
    ranks = (
        rank + 1,
        rank > Rank.LOW,
        rank == b,
        "xyz"[rank],
        {1: "one"}.get(rank),
        max(rank, Rank.MID),
    )
    marks = mark == s[:1], mark + s, f"{mark}{colour.name}", Side.TOP in sides, sides & Side.LEFT
    return (
        colour.other,
        colour.sign(),
        ranks,
        marks,
        tuple(c for c in Colour if c != colour),
        Colour(b),
    )


def case_named_tuples(a, b, xs, s):
    point = Point(a) + (1, b)
    row, _ = point._replace(row=point.size)
    return (
        point,
        row,
        Point.diagonal(b),
        point == (a + 1, b),
        Pair(s, right=xs),
        Pair._make(xs).left,
    )


def case_dataclasses(a, b, xs, s):
    card = Card(a, note=b)
    other = dataclasses.replace(card, suit=s, note=0)
    cards = sorted({card, other, Card(b), Card(a, note=9)})
    return card == Card(a), card < other, tuple(c.rank for c in cards), Sorted(xs), Sorted(xs).total


def case_attrs(a, b, xs, s):
    hand = attrs.evolve(Hand(xs), **{"spare" if a else "size": b})
    return hand.cards, hand._spare, hand.size, hand.twice(a), hand == Hand(xs[::-1], b)


def case_objects(a, b, xs, s):
    forest, tally = Forest(10), Tally()
    for x in xs:
        forest.join(x, x * a % 10)
        tally.seen.append(forest.find(x))
        tally.total += x
    return tuple(tally.seen), tally.total, SHAPES[a % 2].area(b), isinstance(SHAPES[b % 2], Square)


def case_special_methods(a, b, xs, s):
    grid = Grid(x + a for x in xs)
    return (
        grid,
        grid == Grid(xs),
        grid != xs,
        bool(grid),
        a in grid,
        tuple(grid),
        len({grid, Grid(xs)}),
    )


def case_match(a, b, xs, s):
    found = []
    for value in (a, xs, s, None if b else Point(a, b), Card(a), Colour.RED):
        match value:
            case 0 | 1:
                found.append("small")
            case int(n) if n > b:
                found.append(n)
            case Point(row, column=0) | Card(rank=row):
                found.append(row)
            case [] | None | Colour.RED:
                found.append(None)
            case (first, *rest):
                found.append((first, len(rest)))
            case str() as text:
                found.append(text)
    return tuple(found)


def case_exceptions(a, b, xs, s):
    try:
        found = xs.index(checked(a)), xs[b], {1: 2}[b], 1 // b
    except ValueError:
        found = "value"
    except (IndexError, KeyError):
        found = "lookup"
    else:
        found += ("fine",)
    assert a != 13
    return found


def case_optional_values(a, b, xs, s):
    best = None
    for x in xs:
        if best is None or x * a > best[0]:
            best = (x * a, x)
    return best, best and best[1], s or None, (best or (0, 0))[0] + 1, type(best) is tuple


HALVES = (slice(0, 2), slice(2, None), slice(None, None, -1))


def case_slices_as_values(a, b, xs, s):
    items = list(xs)
    items[HALVES[b % 2]] = [a]
    return xs[HALVES[b % 3]], s[slice(b, a)], tuple(items), tuple(sum(xs[part]) for part in HALVES)


def case_sums_of_points(a, b, xs, s):
    point = tuple(x + y for x, y in zip((a, b), (1, -1)))
    some = tuple(x for x in (a, b, 3) if x > 0)
    return point, some, point in {(1, -1), (2, 0)}, tuple(map(abs, point)), tuple(iter(xs))


def case_fractions_and_complex_numbers(a, b, xs, s):
    share, place = Fraction(a, 6) + Fraction(1, 3) * b, complex(a, b) * 1j + len(xs)
    return share.numerator, share.denominator, share < 1, float(share), place.real, place.imag


class Board:
    def __init__(self, cells):
        self.cells, self.notes = list(cells), {"moves": 0}


def case_copied_objects(a, b, xs, s):
    board = Board(xs)
    shallow, deep = copy.copy(board), copy.deepcopy(board)
    board.cells.append(a)
    deep.notes["moves"] += b
    return tuple(shallow.cells), tuple(deep.cells), board.notes["moves"], deep.notes["moves"]


def case_tables_looked_up_at_once(a, b, xs, s):
    return {0: "x", 1: 2.5, 2: None}[a % 3], {"": a, "a": b}[s[:1]], {0: 1}[b]


FIXED = (lambda: 1, lambda: 1.0, lambda: True, lambda: -2, lambda _=0: 1, lambda: lambda: 5)


def case_constant_lambdas_on_one_line(a, b, xs, s):
    return FIXED[0]() + a, FIXED[1](), FIXED[2](), FIXED[3](), FIXED[4](7), FIXED[5]()()


class Price(NamedTuple):
    cents: int

    def __repr__(self):
        return "price"

    def __format__(self, spec):
        return f"{self.cents}{spec}"


def case_own_format(a, b, xs, s):
    return f"{Price(1000 * a)}", f"{Price(1000 * b):c}", format(Price(1000 * a))


class Ring:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)

    def __reversed__(self):
        return iter(self.items[:1] + self.items[:0:-1])


def case_own_reversed(a, b, xs, s):
    counts = dict.fromkeys(xs, a)
    standard = (*reversed(counts), *reversed(counts.values()), *reversed(deque(xs)))
    return tuple(reversed(Ring(xs))), standard, tuple(reversed(Colour))


READ_ONLY = MappingProxyType({"step": 2})


def case_matching_a_mapping_that_is_no_dict(a, b, xs, s):
    match READ_ONLY:
        case {"step": step}:
            return a + step
    return a


BONUS = 3


def case_rarer_statements(a, b, xs, s):
    import math as maths
    from operator import neg

    global BONUS
    total: int = BONUS

    def numbers():
        yield a
        yield from xs

    for number in numbers():
        try:
            if number == b:
                raise ValueError
            total += maths.gcd(number, neg(b))
        except ValueError:
            pass
    return total
