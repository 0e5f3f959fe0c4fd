from qaeval.studies.crowd import attention


def test_no_punctuation_around_the_word_fails_a_check():
    assert attention.failures(["lemon"] * 4, ["*Lemon*", "_lemon_", "lemon/", "melon"]) == 1
