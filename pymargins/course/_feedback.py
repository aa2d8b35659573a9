"""What a check tells the student."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True, repr=False)
class Feedback:
    """The verdict on an answer. A notebook shows its message."""

    #: Whether the answer is right. It is None for a proof, which gets a checklist and no grade.
    correct: bool | None
    #: Plain text for the student. It never holds the right answer to a wrong attempt.
    message: str

    def __bool__(self) -> bool:
        return bool(self.correct)

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        colour = {True: "#009e73", False: "#c77c00", None: "#0072b2"}[self.correct]
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid {colour}; '
            f'background: {colour}18; padding: 0.5em 0.8em; white-space: pre-wrap">{escape(self.message)}</div>'
        )
