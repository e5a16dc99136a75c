import pytest

from gausslab.ui import prompts
from tests.ui.stress import RandomUser


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_actions_the_window_shows_a_fresh_computation_and_has_lost_nothing(
    app, monkeypatch, tmp_path, seed
):
    user = RandomUser(app, tmp_path, seed)
    for name, answer in user.answers.items():
        monkeypatch.setattr(prompts, name, answer)
    user.run(200, check_every=20)
    user.leave()
    assert user.counts["questions"] > 3 and user.model.ever_owed > 10
