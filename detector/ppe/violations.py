"""Says when a run of verdicts has lasted long enough to raise a violation, or to end one."""

from collections import deque
from itertools import islice

from detector.vocabulary import Kind, Verdict

LASTING_S = {Verdict.MISSING: 2.0, Verdict.WORN: 3.0}
INTRUDING_S = 0.8  # where someone stands is surer than what they wear
MEMORY_S = 8.0
MIN_LOOKS = 3
MIN_SHARE_OF_LOOKS = 0.6
MAX_SHARE_AGAINST = 0.15


class VerdictRun:
    def __init__(self, kind: Kind | None = None) -> None:
        """For an intrusion, `missing` means inside the area and `worn` outside it."""
        self.lasting_s = LASTING_S | (
            {Verdict.MISSING: INTRUDING_S} if kind is Kind.INTRUSION else {}
        )
        self.looks: deque[tuple[float, Verdict]] = deque()

    @property
    def latest(self) -> Verdict:
        return self.looks[-1][1] if self.looks else Verdict.UNKNOWN

    def has_lately_been(self, verdict: Verdict) -> bool:
        return any(each is verdict for _, each in islice(reversed(self.looks), MIN_LOOKS))

    def add(self, verdict: Verdict, time_s: float) -> None:
        self.looks.append((time_s, verdict))
        while time_s - self.looks[0][0] > MEMORY_S and len(self.looks) > MIN_LOOKS:
            self.looks.popleft()

    def lasting_since(self, wanted: Verdict) -> float | None:
        """The earliest look from which on this verdict has prevailed, if that is long enough ago."""
        now_s, latest = self.looks[-1]
        since_s, agreeing, against = None, 0, 0
        for total, (time_s, verdict) in enumerate(reversed(self.looks), 1):
            agreeing += verdict is wanted
            against += verdict not in (wanted, Verdict.UNKNOWN)
            if (
                verdict is latest is wanted
                and now_s - time_s >= self.lasting_s[wanted]
                and agreeing >= max(MIN_LOOKS, MIN_SHARE_OF_LOOKS * total)
                and against <= MAX_SHARE_AGAINST * total
            ):
                since_s = time_s
        return since_s
