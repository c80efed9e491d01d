"""Drops the options that another beats in every way, and makes menus of those that are left."""

from collections.abc import Callable, Iterable, Sequence

from agent.planner.needs import Needs
from agent.planner.problem import NOTHING, Option

TIE_BREAK = 1e-12


def unbeaten(
    options: Iterable[Option], held: Needs, care: float, drawbacks: Callable[[Option], tuple[int, ...]] = lambda _: ()
) -> list[Option]:
    """An option is beaten by one that is no dearer, no heavier and no worse in any wish or drawback."""
    kept: list[tuple[Option, Needs, Needs, tuple[float, ...]]] = []
    for option in sorted(options, key=lambda each: (each.cost, each.regret)):
        breaks, meets, rest = option.breaks & held, option.meets & held, (option.weight(care), *drawbacks(option))
        if not any(
            b <= breaks and m >= meets and all(x <= y for x, y in zip(r, rest, strict=True)) for _, b, m, r in kept
        ):
            kept.append((option, breaks, meets, rest))
    return [option for option, *_ in kept]


def menus(options: Sequence[Option], least: int, held: Needs, care: float) -> list[Option]:
    """For each set of wishes that they can meet, the lightest `least` options, and more where that meets more.

    Each wish needs one option at most, so all but so many are simply the lightest. Of the others, only the lightest
    for each set of wishes can be of use.
    """
    care += TIE_BREAK
    ranked = sorted(options, key=lambda each: each.weight(care))
    room = len(held & {need for each in ranked for need in each.meets})
    certain = max(0, least - room)
    specialists = {each.meets & held: each for each in reversed(ranked[least:])}

    def with_one(menu: Option, one: Option) -> Option:
        return Option(
            (*menu.what, one), menu.cost + one.cost, menu.regret + one.regret, meets=menu.meets | one.meets & held
        )

    start = Option((), 0)
    for option in ranked[:certain]:
        start = with_one(start, option)
    best = {(certain, start.meets): start}
    extras = [each for met, each in specialists.items() if met != NOTHING]
    for at, option in enumerate([*ranked[certain:least], *extras]):
        meets, weight = option.meets & held, option.weight(care)
        for (size, met), menu in list(best.items()):
            rival = best.get(key := (size + 1, met | meets))
            useful = at < least - certain or not meets <= met
            if useful and (not rival or menu.weight(care) + weight < rival.weight(care)):
                best[key] = with_one(menu, option)
    return [menu for (size, _), menu in best.items() if size >= least]
