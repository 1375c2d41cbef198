"""Whole numbers that make a hash table slow. Both tables below hash a number to itself."""

import itertools

# The numbers of buckets through which g++'s unordered_map grows, measured with g++ 12.
_BUCKETS = [1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933]
_BUCKETS += [351061, 712697, 1447153]


def for_unordered_map(count: int, low: int, high: int) -> list[int]:
    """Multiples of the number of buckets share one bucket, so every look-up walks past them all."""
    best, most_steps = range(low, low + 1), 0
    for fewer, buckets in itertools.pairwise(_BUCKETS):
        keys = range(low, high + 1, buckets)[: min(count, buckets)]
        if len(keys) > fewer and (steps := len(keys) * (count - fewer)) > most_steps:
            best, most_steps = keys, steps
    return list(itertools.islice(itertools.cycle(best), count))


def for_dict(count: int, low: int, high: int) -> list[int]:
    """Fill the slots that CPython's dict tries for one key, in its order, and repeat that key."""
    low = max(low, 0) if high > 0 else low
    slots = 1 << max(min(count, (high - low) // 2).bit_length() - 1, 0)
    target = perturb = min(low + slots, high)
    keys: dict[int, None] = {}
    slot = target % slots
    while len(keys) < slots * 2 // 3 - 1:  # one more would make the table grow
        keys[low + (slot - low) % slots] = None
        perturb = perturb % 2**64 >> 5
        slot = (5 * slot + perturb + 1) % slots
    return [*keys, *[target] * (count - len(keys))]
