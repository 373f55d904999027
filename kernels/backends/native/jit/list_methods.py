"""Methods of lists, as a kernel does them. Each goes through the whole list in order, whatever it finds there.

So the trials of a vector read and write the same places, and differ only in the values that they pick.
"""

from typing import Any

from blastodds.kernels.backends.native.sizes import SHORT


def is_on_stack() -> bool:
    """Whether the step that is being compiled has short lists. In a kernel this is a constant."""
    return False


def _itself(item: Any) -> Any:
    return item


def sort_stably(items: Any, key: Any, reverse: bool) -> None:
    """A network of insertions."""
    for start in range(1, len(items)):
        item = items[start]
        for place in range(start, 0, -1):
            other = items[place - 1]
            goes_before = key(other) < key(item) if reverse else key(item) < key(other)
            items[place] = other if goes_before else item
            item = item if goes_before else other
        items[0] = item


def sort(items: Any, *, reverse: bool = False) -> None:
    """For a long list on the heap, Shell's sort. Numba's own sort takes seconds to compile."""
    if is_on_stack() or len(items) <= SHORT:
        sort_stably(items, _itself, reverse)
        return
    gap = len(items)
    while gap > 1:
        gap = gap // 3 + 1
        for start in range(gap, len(items)):
            item, place = items[start], start
            while place >= gap and (items[place - gap] < item if reverse else item < items[place - gap]):
                items[place] = items[place - gap]
                place -= gap
            items[place] = item


def pop(items: Any, index: int) -> Any:
    place = index + len(items) if index < 0 else index
    if not 0 <= place < len(items):
        raise IndexError
    taken = items[0]
    for later in range(1, len(items)):
        item = items[later]
        taken = item if later == place else taken
        items[later - 1] = item if later > place else items[later - 1]
    items.pop()
    return taken


def delete(items: Any, index: int) -> None:
    pop(items, index)


def insert(items: Any, index: int, item: Any) -> None:
    place = max(index + len(items), 0) if index < 0 else index
    items.append(item)
    for later in range(len(items) - 1, 0, -1):
        before, own = items[later - 1], items[later]
        items[later] = before if later > place else own
        items[later - 1] = own if later > place else before


def remove(items: Any, wanted: Any) -> None:
    found = False
    for later in range(1, len(items)):
        found |= items[later - 1] == wanted
        items[later - 1] = items[later] if found else items[later - 1]
    if not (items.pop() == wanted or found):
        raise ValueError


def reverse(items: Any) -> None:
    last = len(items) - 1
    for place in range(len(items) // 2):
        items[place], items[last - place] = items[last - place], items[place]


def are_equal(ours: Any, theirs: Any) -> bool:
    alike = len(ours) == len(theirs)
    for place in range(min(len(ours), len(theirs))):
        alike &= ours[place] == theirs[place]
    return alike


def differ(ours: Any, theirs: Any) -> bool:
    return not are_equal(ours, theirs)


def add(items: Any, new: Any) -> None:
    """To a set."""
    found = False
    for item in items:
        found |= item == new
    if not found:
        items.append(new)


def add_all(items: Any, more: Any) -> None:
    for new in more:
        add(items, new)
