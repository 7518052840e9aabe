import pytest

from gambeson import ActorError, UnsupportedError, derive
from tests.support.actors import CASES, case, levels, ose, pf1, save


def unstamped(actor):
    return {key: value for key, value in actor.items() if key != "_stats"}


def test_shape_tells_the_system():
    """An actor with no stamp is known by its fields, or by its class."""
    sparse = {"name": "Sparse", "type": "npc", "system": {}, "items": [levels(1)]}
    assert [derive(a).system for a in (unstamped(case("knight")), ose(), sparse)] == [
        "pf1",
        "ose",
        "pf1",
    ]


def test_a_fork_is_never_read_as_pf1():
    """Neither its likeness nor --system makes a D35E actor one of ours."""
    fork = unstamped(pf1(attributes={"turnUndeadHdTotal": 0}))
    stamped = pf1() | {"_stats": {"systemId": "D35E"}}
    for actor in (fork, stamped):
        with pytest.raises(UnsupportedError):
            derive(actor, system="pf1")


def test_an_unknown_shape_needs_the_system():
    """We do not guess, but take the user's word."""
    bare = {"name": "Bare", "type": "npc", "system": {"abilities": {"dex": {"value": 14}}}}
    with pytest.raises(UnsupportedError, match="--system"):
        derive(bare)
    assert derive(bare, system="pf1").standard["ac"] == 12


@pytest.mark.parametrize(
    "document",
    [
        pf1(kind="vehicle"),
        pf1(kind="trap"),
        pf1(kind="monster"),
        {"type": "module", "items": {}},
        {"name": 1},
        "[]",
        "3",
    ],
)
def test_other_documents_are_unsupported(document):
    """They are skipped, not failed."""
    with pytest.raises(UnsupportedError):
        derive(document)


ODD_FIELDS = [{"flags": []}, {"effects": {}}, {"name": {}}, {"items": [{"flags": []}]}]


@pytest.mark.parametrize("odd", ODD_FIELDS)
def test_an_odd_field_is_a_fault_only_in_our_systems(odd):
    """Another system may store anything there, whether its stamp tells or nothing does."""
    bare = {"name": "Bare", "type": "npc", "system": {}} | odd
    stamps = ({"_stats": {"systemId": "dnd5e"}}, {"_stats": {"exportSource": {"systemId": "sw5e"}}})
    for actor in (bare, *(pf1() | stamp | odd for stamp in stamps)):
        with pytest.raises(UnsupportedError):
            derive(actor)
    for actor, system in ((pf1() | odd, None), (ose() | odd, None), (bare, "pf1")):
        with pytest.raises(ActorError, match=next(iter(odd))):
            derive(actor, system=system)


@pytest.mark.parametrize(
    ("system", "counts"),
    [(None, "1 skipped, 0 failed"), ("wfrp4e", "1 skipped, 0 failed"), ("pf1", "1 failed")],
)
def test_a_pack_with_a_list_for_flags(cli, tmp_path, system, counts):
    """It is skipped, unless its manifest says that it is one of ours."""
    pack = (CASES.parent / "faults" / "other-system.db").read_bytes()
    (tmp_path / "beasts.db").write_bytes(pack)
    save(tmp_path / "module.json", {"id": "beasts", "system": system})
    assert counts in cli("show", "beasts.db").err
