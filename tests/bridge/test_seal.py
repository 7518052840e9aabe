"""What a message keeps of a row opens only for the daemon that sealed it."""

from gambeson.server.cards.seal import seal, unseal


def test_a_seal_opens_only_whole_and_with_its_secret():
    """Another token, a changed seal and text that is no seal all give nothing."""
    sealed = seal(b"reaches Defense 12", "one")
    assert unseal(sealed, "one") == b"reaches Defense 12"
    assert unseal(sealed, "other") is None
    for broken in (sealed[4:], sealed[:-4], "", "not a seal", "é"):
        assert unseal(broken, "one") is None
