"""A use of every function, method and operator that the compiler's library has.

A case is the body of a function, with its lines joined by `;`, and the last one is its result. It
can use the variables of `PRELUDE`, and these arguments: the ints `a` and `b`, the tuples of ints
`xs` and `ys`, the strings `s` and `t`, and the floats `x` and `y`.

`<items>` stands for each of the `ITERABLES` in turn, and `<odd>` for a value of any class.
"""

import sys

HEADER = """\
import bisect, copy, functools, heapq, itertools, json, math, operator, statistics
from collections import Counter, defaultdict, deque, namedtuple
from fractions import Fraction

Pair = namedtuple("Pair", "left right")
TABLE = str.maketrans("ab", "Xy", " ")
"""
PRELUDE = {
    "L": "list(xs)",
    "S": "set(xs)",
    "T": "set(ys)",
    "F": "frozenset(xs)",
    "D": "{n: n * a for n in xs}",
    "E": "{n: b for n in ys}",
    "C": "Counter(xs)",
    "K": "Counter({n: n - 2 for n in ys})",
    "Q": "deque(xs, None if a < 0 else a)",
    "R": "range(a, b, len(ys) - 3)",
    "P": "Fraction(a, len(xs) + 1)",
    "Z": "complex(a, b)",
    "B": "bytes(xs)",
    "Y": "bytearray(ys)",
    "rest": "iter(ys)",
    "seen": "[]",
}
"""Each is made only if the case uses it."""

ITERABLES = {
    "sequence": "ys",
    "set": "set(ys)",
    "dict": "dict.fromkeys(ys, 1)",
    "iterator": "rest",  # The result includes what is left of it.
    "target": "{target}",
    "generator that reads the target": "(n + len({target}) for n in ys if n not in {target})",
    "generator over the target": "(n + 1 for n in {target} if n < 9)",
}
ODD = "(None, True, 2, -1.5, 2.0, 'a', '', (1,), [1], {1}, {1: 2})[(a + b) % 11]"

NUMBERS = """
a + b, a - b, a * b, -a, +a, ~a, abs(a), a & b, a | b, a ^ b, a < b, a <= b, a == b, a != b
a // b, a % b, a / b, divmod(a, b)
a << b, a >> b
a ** b
pow(a, b), pow(a, 3)
pow(a, abs(b), len(xs) - 2)
x + y, x - a, b * y, -x, +x, abs(x), x < y, x >= a, x == b, bool(x)
x / y, x // y, x % y, divmod(x, y), a // y, x % b
abs(x) ** b, 2.0 ** y
int(x), int(), int(a > b), float(a), float(), operator.index(a), x.is_integer(), x.real, x.imag
int(s)
int(s, 2 + abs(a) * 2)
a.bit_count(), a.bit_length(), a.real, a.imag, a.numerator, a.denominator
round(x), round(a), round(a * 25, b), round(x / 7, abs(b))
math.floor(x), math.ceil(x), math.trunc(x), math.floor(a), math.fabs(a), math.copysign(a, y)
math.sin(x), math.cos(x), math.tan(x), math.tanh(x), math.atan(x), math.atan2(x, y), math.exp(x)
math.sqrt(abs(x)), math.log(abs(x) + 1), math.log2(abs(x) + 1), math.log10(abs(y) + 1), math.log1p(abs(x))
math.log(abs(x) + 1, abs(a) + 1)
math.pow(abs(x) + 1, y), math.fmod(x, abs(y) + 1)
math.isinf(x), math.isfinite(x), math.isnan(x), math.isclose(x, y), math.isclose(x, y, rel_tol=a / 9, abs_tol=b / 2)
math.hypot(a, b), math.dist(xs, ys)
math.gcd(a, b), math.lcm(a, b), math.gcd(*xs), math.lcm(*ys[:4])
math.isqrt(a * 1000 + b)
math.factorial(a), math.comb(a, b), math.perm(a, b), math.perm(a)
math.prod(<items>, start=a)
hash(a), hash(a << 58), hash(x), hash(x * 1e17), hash(x / 1e9), hash(s), hash(xs), hash((s, None, (a, b)))
hash(F), hash(Z), hash(Pair(a, s)), hash(a > b), hash(P)
n = P + b, b - P, P - P, P * P, a * P, 1 + P, -P, +P, abs(P), P ** abs(b); tuple((f.numerator, f.denominator) for f in n)
n = P / b, b / P, Fraction(P, b); tuple((f.numerator, f.denominator) for f in n)
P < b, P <= b, P > 0.123, P >= b, P == b, bool(P), int(P), float(P), P + x, y * P
n = Z + b, x + Z, Z - Z, a - Z, Z * Z, b * Z, -Z, +Z, Z.conjugate(); tuple((z.real, z.imag) for z in n), Z == a, bool(Z)
operator.add(a, b), operator.sub(a, b), operator.mul(a, xs), operator.and_(a, b), operator.or_(a, b), operator.xor(a, b)
operator.truediv(a, b), operator.floordiv(a, b), operator.mod(a, b), operator.pow(a, 2), operator.lshift(a, b), operator.rshift(a, b)
operator.eq(a, b), operator.ne(a, b), operator.lt(xs, ys), operator.le(s, t), operator.gt(a, x), operator.ge(a, b)
operator.is_(a, None), operator.is_not(xs, None), operator.neg(a), operator.pos(a), operator.invert(a), operator.abs(a)
operator.not_(xs), operator.truth(s), operator.contains(xs, a), operator.getitem(xs, a)
operator.itemgetter(a)(xs), operator.itemgetter(0, b)(ys), operator.attrgetter("left")(Pair(a, b))
"""

ITERATION = """
tuple(list(<items>)), tuple(), tuple(list())
any(<items>), all(<items>)
sum(<items>), sum(<items>, x)
sum(n / 10 for n in xs), sum([x, a, 1e16, y, -1e16], b), sum([x, P, 0.1, 0.1, 0.7], True)
min(<items>), max(<items>, default=None)
min(<items>, key=lambda n: n % 3), max(<items>, key=lambda n: n % 3, default=a)
min(a, x, b), max(a > 0, b, key=abs), min(*xs)
tuple(sorted(<items>)), tuple(sorted(<items>, key=lambda n: n % 3, reverse=a > 0))
tuple(sorted(xs * 5 + ys * 5, key=lambda n: n % 4, reverse=b > 0))
tuple(reversed(xs)), tuple(reversed(s)), tuple(reversed(D)), tuple(reversed(D.items())), tuple(reversed(Q)), tuple(reversed(R))
g = reversed(L); L.append(a); del L[:b]; tuple(g)
g = reversed(D); D[a] = b; tuple(g)
g = iter(<items>); next(g), next(g, None), tuple(g)
g = iter(S); S.add(a); tuple(g)
g = (n for n in D); D[a] = b; tuple(g)
g = enumerate(Q); Q.extend(ys[:a]); tuple(g)
g = zip(S, L); S.discard(a); L.append(b); tuple(g)
tuple(enumerate(<items>, a))
tuple(zip(xs, <items>)), tuple(zip(<items>, xs, s))
tuple(zip(<items>, xs, strict=True))
tuple(zip(rest, rest)), tuple(zip(*[xs, ys])), tuple(zip())
tuple(map(abs, <items>)), tuple(map(operator.sub, xs, <items>))
tuple(filter(None, <items>)), tuple(filter(lambda n: n > a, <items>))
a in <items>
first, *others = <items>; first, tuple(others)
functools.reduce(operator.sub, <items>), functools.reduce(operator.sub, xs, a)
functools.partial(divmod, a)(b), functools.partial(max, key=abs)(a, b)
tuple(itertools.islice(itertools.count(a, b), 3)), tuple(itertools.islice(itertools.count(a > 0), 2))
tuple(itertools.repeat(s, a)), tuple(zip(xs, itertools.repeat(a)))
tuple(itertools.islice(itertools.cycle(<items>), 7))
tuple(itertools.chain(xs, <items>)), tuple(itertools.chain.from_iterable([xs, ys]))
tuple(itertools.takewhile(lambda n: n > a, <items>))
tuple(itertools.dropwhile(lambda n: n > a, <items>)), tuple(itertools.filterfalse(None, xs))
tuple(itertools.compress(<items>, xs)), tuple(itertools.starmap(max, zip(xs, ys)))
tuple(itertools.islice(<items>, a))
tuple(itertools.islice(rest, abs(a), b if b < 9 else None, len(xs)))
tuple(itertools.pairwise(<items>))
tuple(itertools.accumulate(<items>)), tuple(itertools.accumulate(xs, max, initial=a))
tuple(itertools.zip_longest(xs, <items>, fillvalue=a))
tuple(itertools.zip_longest(rest, rest)), tuple(itertools.zip_longest())
tuple((key, tuple(group)) for key, group in itertools.groupby(<items>, lambda n: n % 2))
groups = list(itertools.groupby(xs)); tuple((key, tuple(group)) for key, group in groups)
key, group = next(itertools.groupby(rest, lambda n: n > a)); key, next(group)
tuple(len(seen) for _ in itertools.groupby(xs, lambda n: seen.append(n) or n % 2))
tuple(itertools.product(xs[:2], <items>)), tuple(itertools.product(ys[:2], repeat=b % 4))
tuple(itertools.combinations(<items>, 2))
tuple(itertools.combinations(xs[:5], b)), tuple(itertools.combinations_with_replacement(xs[:3], b % 5))
tuple(itertools.permutations(xs[:3])), tuple(itertools.permutations(ys[:4], b))
"""
if sys.version_info >= (3, 12):
    ITERATION += "tuple(itertools.islice(itertools.batched(<items>, a), 2))\n"

LISTS = """
xs + ys, xs * a, b * xs, xs < ys, xs <= ys, xs == ys, xs != ys, a in xs, len(xs), xs.count(a)
xs[a], L[b]
xs[a:b], xs[a:], xs[:b], xs[a:b:len(ys) - 3], tuple(L[b::-1])
xs.index(a), xs.index(a, b), L.index(a, b, len(ys))
p = Pair._make(<items>); p._replace(left=a), tuple(p._asdict().items())
L.append(a); L.insert(b, a); L.reverse(); tuple(L), tuple(L.copy()), L == list(ys), L > list(ys)
L.extend(<items>); tuple(L)
L += <items>; tuple(L)
L *= a; tuple(L)
L[a] = b; del L[b]; tuple(L)
L[a:b] = <items>; tuple(L)
L[a::b] = ys; tuple(L)
del L[a:b:len(ys) - 3]; tuple(L)
L.pop(), L.pop(a), tuple(L)
L.remove(a); n = len(L); L.clear(); n, tuple(L)
L.sort(); n = tuple(L); L.sort(key=lambda n: n % 3, reverse=a > 0); n, tuple(L)
heapq.heapify(L); heapq.heappush(L, a); heapq.heappop(L), heapq.heappop(L), tuple(L)
tuple(heapq.nsmallest(a, <items>)), tuple(heapq.nlargest(b, xs, key=lambda n: n % 3))
bisect.bisect_left(xs, a), bisect.bisect_right(xs, a), bisect.insort(L, b), tuple(L)
grid = [L, {a: list(ys)}, (S,)]; one, two = copy.copy(grid), copy.deepcopy(grid); L.append(a); len(one[0]), len(two[0])
tuple(R), len(R), a in R, x in R, R.count(0), R == range(a, b), bool(R)
R[len(xs) - 3], R.index(0)
r = R[len(xs) - 3 :: len(s) - 2]; r.start, r.stop, r.step
Q.append(b); Q.appendleft(a); Q.rotate(b); Q.reverse(); tuple(Q), len(Q), Q.count(a), Q == deque(ys), tuple(Q.copy())
Q.pop(), Q.popleft(), tuple(Q)
Q[b] = a; del Q[0]; Q[-1], tuple(Q)
Q.insert(b, a); Q.remove(b); Q.index(a), tuple(Q), Q.clear(), tuple(Q)
Q.extend(<items>); tuple(Q)
Q.extendleft(<items>); tuple(Q)
Q += <items>; tuple(Q)
tuple(deque(<items>, a))
"""

SETS = """
tuple(set(<items>)), tuple(frozenset(<items>)), len(set()), len(frozenset())
tuple({a, *ys, b}), tuple({*F}), tuple({a, b, 8}), tuple({9, 1, 17, 25}), tuple(n for n in {16, 8, 0, 24, 32})
tuple(S | T), tuple(S & T), tuple(S - T), tuple(S ^ T), tuple(F - T), tuple(F.copy()), tuple(S.copy())
tuple(S | S), tuple(S & S), tuple(S - S), tuple(S ^ S), tuple(F & F), tuple(F | frozenset(F))
frozenset(S | T), frozenset(S & T), frozenset(S - T), frozenset(S ^ T), len(S), a in S, x in S, T in S
S == T, S != T, S < T, S <= T, S > T, F >= T, min(S, default=0), sum(S), tuple(sorted(S))
tuple(S.union(<items>, xs))
tuple(S.intersection(<items>)), tuple(S.intersection())
tuple(S.difference(<items>, (a,))), tuple(S.difference())
tuple(S.symmetric_difference(<items>))
S.isdisjoint(<items>), S.issubset(<items>), S.issuperset(<items>)
S.update(<items>); tuple(S)
S.intersection_update(<items>); tuple(S)
S.difference_update(<items>); tuple(S)
S.symmetric_difference_update(<items>); tuple(S)
S.update(<items>); S.difference_update(<items>); frozenset(S)
S.intersection_update(xs[1:]); S.symmetric_difference_update(<items>); frozenset(S)
S |= T; S -= {a}; S ^= {b, 8}; S &= F | T; tuple(S)
S |= S; S &= S; n = tuple(S); S -= S; T ^= T; n, tuple(S), tuple(T)
S.add(a); S.discard(b); S.remove(1); S.pop(), tuple(S), S.clear(), tuple(S)
tuple(copy.copy(S)), tuple(copy.deepcopy(S)), tuple(copy.deepcopy((F - {a},))[0])
max(S, key=lambda n: n % 2), tuple(Counter(S).most_common(1)), tuple(dict.fromkeys(S))
tuple(D.keys() & <items>), tuple(D.keys() | <items>), tuple(D.keys() - <items>)
tuple(T & D.keys()), tuple(T | D.keys()), tuple(T - D.keys()), tuple(D.keys() & E.keys())
"""

DICTS = """
D[a], D.get(b), D.get(a, s), a in D, len(D), D == E, (a, b) in D.items(), b in D.values(), a in D.keys()
D[a] = b; del D[b]; tuple(D.items())
D.pop(a), D.pop(b, None), D.setdefault(a, b), D.popitem(), tuple(D.values())
n = D.copy(); D.clear(); tuple(n), tuple(D), tuple(dict(n, k=1)), len(D.items())
tuple((D | E).items()), tuple({**D, a: b, **E}.items()), tuple((D | defaultdict(int, E)).items()), (D | defaultdict(int))[99]
D |= E; D |= D; D.update(D); tuple(D.items())
D.update((n, a) for n in <items>); tuple(D.items())
tuple(dict.fromkeys(<items>, a).items())
tuple(D.pop(n) and D.setdefault(n + a, 0) for n in D)
d = defaultdict(list); d[a].append(b); len(d[b]), tuple(d), tuple(d.copy()), defaultdict(None, D)[a]
tuple(Counter(<items>).items()), tuple(Counter(xs, k=a).items())
C.update(<items>); tuple(C.items())
C.subtract(<items>); tuple(C.items())
del C[a]; C[b], C.total(), tuple(C.elements()), tuple(K.most_common()), tuple(C.copy().most_common(b))
tuple(tuple(n.items()) for n in (C + K, C - K, C & K, C | K, K - C, +K, -K))
C += K; n = tuple(C.items()); C -= E; n, tuple(C.items())
C &= K; n = tuple(C.items()); C |= K; K += K; K -= K; n, tuple(C.items()), tuple(K)
C == K, C < K, C <= K, C > K, C >= K, C == D
"""

STRINGS = """
s + t, s * a, s < t, s == t, t in s, len(s), s[a:b], s[::-1], s[a]
str(a), repr(xs), str(list(ys)), str(), bin(a), chr(a + 80), f"{a:03d}{s}{b:x}", "%s %d" % (s, a), "{} {k}".format(a, k=s)
ord(s)
s.join(str(n) for n in <items>)
s.find(t), s.rfind(t), s.count(t), s.find(t or "a", a, b), s.startswith(t), s.endswith((t, "a"))
s.index(t), s.rindex(t)
s.removeprefix(t), s.removesuffix(t), s.strip(), s.lstrip(t), s.rstrip(t), s.strip(t)
tuple(s.split()), tuple(s.split(None, a)), tuple(s.split(t, b)), s.partition(t)
s.replace(t or "a", "<>"), s.replace("a", t, a), s.translate(TABLE), s.zfill(a)
s.ljust(a), s.rjust(a, t)
s.upper(), s.lower(), s.swapcase(), s.isupper(), s.islower(), s.isdigit(), s.isalpha(), s.isalnum(), s.isspace()
"""

WRONG_CLASSES = """
a + <odd>
<odd> < a
-<odd>
len(<odd>)
xs[<odd>]
<odd>[0]
tuple(<odd>)
tuple(range(<odd>))
tuple(enumerate(xs, <odd>))
L.insert(<odd>, a); tuple(L)
L.pop(<odd>)
xs.index(1, <odd>)
heapq.heappush(<odd>, 1)
round(x, <odd>)
round(a, <odd>)
math.perm(<odd>)
math.lcm(0, <odd>)
math.isclose(<odd>, 2)
bin(<odd>)
int(<odd>)
sum(xs, <odd>)
s.strip(<odd>)
s.removeprefix(<odd>)
tuple(s.split(<odd>))
s.zfill(<odd>)
len(S.difference([<odd>]))
S.isdisjoint([<odd>])
<odd> in S
<odd> in D
len({**<odd>})
C <= <odd>
C.update(<odd>); len(C)
Q.rotate(<odd>); tuple(Q)
tuple(itertools.islice(xs, <odd>))
tuple(itertools.repeat(a, <odd>))
itertools.cycle(<odd>) is None
(n for n in <odd>) is None
len(defaultdict(<odd>))
float(P + <odd>)
"""
"""Python raises a `TypeError` for most of these. Compiled code may stop, but never answers otherwise."""

BYTES = r"""
bytes(a), bytes([a, 1]), bytes(Y), bytes(s, "ascii"), s.encode().decode(), bytes.fromhex("ff")
B[a], B[a:b], B + b"x", B * a, len(B), tuple(reversed(B)), sum(B), bool(B), b"abc"[a % 3]
a in B, B[:2] in Y, B == Y, B < bytes(ys), B != xs, B >= b"", hash(B), {B: 1}.get(bytes(ys))
B.count(a), B.count(b"\1\2"), B.find(a, b), B.startswith(Y[:1]), B.endswith(b"\3"), B.index(b)
B.replace(b"\1", b"ab"), B.translate(bytes.maketrans(b"\1", b"z")), b"-".join([B, Y]), int.from_bytes(B[:4], "little")
Y[a] = b; Y.append(3); Y += B; Y[1:3] = B; Y.extend(xs); Y.reverse(); Y.pop(), bytes(Y.copy()), bytes(copy.deepcopy(Y))
"""

IDIOMS = """
L.sort(); bisect.insort_left(L, a, key=abs); tuple(L), bisect.bisect_left(L, b, 0, len(L) // 2), bisect.bisect(L, b, key=lambda n: n // 2)
statistics.mean(xs + (a,)), statistics.mean([a / 4, b, -0.0]), statistics.fmean(n / 2 for n in (a, *xs)), statistics.fmean([-0.0 * abs(a)]), statistics.median((x, *xs))
statistics.variance((1, 2, 6)), statistics.mode((a % 3, 1, 5)), json.loads("[1, 2]").pop(), math.hypot(3, 4)
M = {"cells": list(xs), "turn": a, "name": s, "last": None}; M["turn"] += 1; M["cells"].append(b); M["last"] = (a, b); tuple(M["cells"]), M["turn"], M["name"] + t, M["last"]
N = (a, b, 1, 2, 3, 4, 5, 6, 7, 8) * 2; i = a % 20; N[:i] + (x,) + N[i + 1:], (*N[:i], None, *N[i + 1:])
N = (a, b, 1, 2, 3, 4, 5, 6, 7, 8) * 2; any(all(N[i] == b for i in line) for line in ((0, 1), (1, 4), (2, 9)))
"""

CASES = "".join([NUMBERS, ITERATION, LISTS, SETS, DICTS, STRINGS, BYTES, IDIOMS])
