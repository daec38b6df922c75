from stress import campaign
from stress.options import read_options
from stress.target import resolve


class FirstEstimate(campaign.Listener):
    def progress(self, progress):
        self.seconds_left = progress.seconds_left
        raise KeyboardInterrupt


def test_the_time_left_is_that_of_the_whole_search_from_the_start(tmp_path):
    solver = tmp_path / "echo.py"
    solver.write_text("print(input())\n")
    options = {"input": "n:1..1e9", "time": 3600, "jobs": 1, "corpus": tmp_path / "corpora"}
    (target,) = resolve("fuzz", [str(solver)], read_options(options), print)
    listener = FirstEstimate()
    assert campaign.fuzz(target, listener).interrupted
    assert 3000 < listener.seconds_left <= 3600
