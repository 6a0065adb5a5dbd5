def checksum(times):
    total = 0
    for i in range(times * 20000):
        total = (total * 31 + i) % 65521
    return total


def compound(years):
    checksum(1)
    if years:
        compound(years - 1)


def parse_sum(depth):
    checksum(2)
    parse_term(depth)


def parse_term(depth):
    checksum(3)
    if depth:
        parse_sum(depth - 1)


def close_books():
    compound(9)
    parse_sum(4)
    return sorted(range(50000), key=str)


close_books()
