"""A prompt that was written for one way of scoring must not be scored in another."""

from bioreward._base.scoring import Scoring


def refuse_mismatch(scoring: Scoring, info: object) -> None:
    """`info` is an example's. One that records no settings passes."""
    for name, recorded in scoring.mismatches(info).items():
        raise ValueError(
            f"this example was made with {name}={recorded!r} and is being scored with "
            f"{name}={getattr(scoring, name)!r}, so its reward would not be the one that its "
            f"prompt describes: give the data and the reward the same {name}"
        )
