from hypothesis import given, settings
from hypothesis import strategies as st

from engine.structure.sharing import share_out


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=20), st.integers(1, 12), st.integers(1, 6))
def test_each_variable_gets_its_answers_and_loads_are_even(counts, experts, answers):
    sizes = {f"v{number}": count for number, count in enumerate(counts)}
    shares = share_out(sizes, {f"e{number}": () for number in range(experts)}, answers)
    for variable in sizes:
        assert sum(variable in share for share in shares.values()) == min(answers, experts)
    loads = [sum(sizes[variable] for variable in share) for share in shares.values()]
    assert max(loads) - min(loads) <= max(counts)


def test_experts_keep_their_variables_and_a_leavers_are_handed_on():
    sizes = dict.fromkeys("abcdef", 5)
    first = share_out(sizes, dict.fromkeys("PQRSTU", ()), 3)
    del first["P"]
    second = share_out(sizes | {"new": 5}, first, 3)
    assert all(set(first[expert]) <= set(second[expert]) for expert in first)
    assert all(sum(variable in share for share in second.values()) == 3 for variable in [*sizes, "new"])


def test_the_same_few_experts_do_not_always_answer_together():
    shares = share_out(dict.fromkeys("abcdefghijkl", 5), dict.fromkeys("PQRSTUVW", ()), 4)
    groups = {frozenset(expert for expert in shares if variable in shares[expert]) for variable in "abcdefghijkl"}
    assert len(groups) > 2
