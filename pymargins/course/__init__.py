"""Self-checks for the exercises, and an endless supply of practice problems.

A wrong answer is compared with what each known mistake would give, and a match is named.

>>> from pymargins.course import check, problem
>>> check("Q1.1", ("+1", "2/5")).correct
True
>>> fresh = problem("regret", seed=7)
>>> fresh.check(fresh.answer).correct
True

The package can compute every answer, so anyone who has it can too. The checks are for learning, not for exams.
"""

from pymargins.course._exercises import check, figure
from pymargins.course._feedback import Feedback
from pymargins.course._problems import PROBLEM_KINDS, Problem, problem
from pymargins.course._quizzes import Quiz, quiz

__all__ = ["PROBLEM_KINDS", "Feedback", "Problem", "Quiz", "check", "figure", "problem", "quiz"]
