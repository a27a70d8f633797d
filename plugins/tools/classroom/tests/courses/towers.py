"""Three correct three-peg solutions, in the forms that people write."""


def returns(discs, here, there, spare):
    if not discs:
        return []
    return (
        returns(discs - 1, here, spare, there)
        + [(here, there)]
        + returns(discs - 1, spare, there, here)
    )


def prints(discs):
    for here, there in returns(discs, "A", "C", "B"):
        print(here, "->", there)


def counts(discs):
    return 2**discs - 1
