import random


def off(n):  # illegal half the time at n=1, a third of the time at n=2
    return random.randint(1, min(3, n + 1))


def classic(n):  # illegal when n < 3
    return random.randint(1, 3)
