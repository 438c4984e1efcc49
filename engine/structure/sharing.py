"""Sharing a survey out among a large panel."""

from collections import Counter
from collections.abc import Collection, Mapping


def share_out(sizes: Mapping[str, int], held: Mapping[str, Collection[str]], answers: int) -> dict[str, list[str]]:
    """Give each variable to `answers` experts, or to all of a smaller panel, keeping their loads even.

    `sizes` is the number of questions about each variable. `held` names every expert, with the variables that they
    already have: they keep those, so that a later round asks them what they answered before.
    """
    shares = {expert: {variable for variable in held[expert] if variable in sizes} for expert in held}
    load = {expert: sum(sizes[variable] for variable in share) for expert, share in shares.items()}
    met: dict[str, Counter[str]] = {expert: Counter() for expert in held}
    for variable in sorted(sizes, key=lambda variable: -sizes[variable]):
        group = [expert for expert in held if variable in shares[expert]]
        others = [expert for expert in held if variable not in shares[expert]]
        while others and len(group) < answers:
            lightest = min(load[expert] for expert in others)
            # Mixing the groups lets each expert's quality be judged against many others, not always the same few.
            chosen = min(
                (expert for expert in others if load[expert] == lightest),
                key=lambda expert: sum(met[member][expert] for member in group),
            )
            others.remove(chosen)
            group.append(chosen)
            shares[chosen].add(variable)
            load[chosen] += sizes[variable]
        for expert in group:
            met[expert].update(group)
    return {expert: [variable for variable in sizes if variable in share] for expert, share in shares.items()}
