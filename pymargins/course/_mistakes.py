"""The known mistakes, in words. The formulas that commit them are in `_calculations`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    name: str
    advice: str

    def __str__(self) -> str:
        return f"{self.name}. {self.advice}"


REVERSED_MARGIN = Mistake("A reversed margin", "A margin is positive when the scores favour the true label.")
LABEL_IGNORED = Mistake("The score used as the margin", "Multiply the score by the label before you apply φ.")
SWAPPED_ETA = Mistake("η and 1 − η swapped", "η is the probability of the label +1, and 1 − η that of −1.")
ZERO_AS_MINUS = Mistake("s = 0 read as −1", "Look at which side of the decision rule has the “or equal”.")
GAP_FOR_REGRET = Mistake(
    "The surrogate gap, C(s) − C(−s), given for the regret", "No loss function enters a regret."
)
RISK_FOR_REGRET = Mistake(
    "A risk given for the regret",
    "Regret is only the part of the 0-1 risk that the best decision would avoid.",
)
REGRET_FOR_RISK = Mistake("The regret given for a risk", "A risk counts the unavoidable part too.")
REGRET_FOR_GAP = Mistake(
    "The regret given for the gap", "The gap has a second factor, which depends on the loss and the score."
)
SIGNED_REGRET = Mistake("A negative regret", "No decision beats the Bayes decision. Mind the absolute value.")
RIGHT_SCORE_CHARGED = Mistake(
    "A right score charged", "Before you use |2η − 1|, ask whether the score makes a Bayes decision."
)
SIZE_MATTERS = Mistake("The size of the score counted", "A decision sees only the sign of its score.")
SCORE_FOR_ETA = Mistake(
    "The score's decision taken for the Bayes decision", "The Bayes decision looks at η, whatever the score."
)
WRONG_SCORE_EXCUSED = Mistake(
    "A wrong score taken for a right one", "Compare its decision with the Bayes decision."
)
HALF_THE_REGRET = Mistake(
    "|η − ½| given for |2η − 1|", "Subtract one decision's chance of a mistake from the other's."
)
UNPRICED = Mistake("Wrong scores counted, not priced", "Each costs |2η − 1|, and not 1.")
MISTAKES_FOR_LOSS = Mistake(
    "The 0-1 risk given for the surrogate risk", "This asks for the expected value of φ."
)
ONE_FACTOR = Mistake("The factor 2η − 1 left out", "The reflection identity is a product of two factors.")
ONE_LABEL = Mistake(
    "One label left out", "Either label may be the true one, so the risk has a term for each."
)
UNWEIGHTED = Mistake("The probabilities left out", "Weight each term by its probability before you add.")
NO_FLOOR = Mistake("A hinge that goes below 0", "A margin beyond 1 earns nothing back: mind the max with 0.")
LOG_BASE = Mistake("The wrong logarithm", "The logistic loss uses the natural logarithm, ln.")
REVERSED_GAP = Mistake(
    "The subtraction reversed", "The gap is the risk of s minus the risk of its reflection."
)
SHARES_IGNORED = Mistake("The shares left out", "Weight each value of x by how often it occurs.")

OWN_TERM = Mistake(
    "The j = y term included", "A label is not its own rival, so there is no term φ(0) for it."
)
MAX_FOR_SUM = Mistake("A maximum taken for the sum", "Every rival counts, and not just the strongest.")
MEAN_FOR_SUM = Mistake("A mean taken for the sum", "The penalties are added, and not divided by K or K − 1.")
WEIGHTS_IGNORED = Mistake("The weights left out", "Each penalty is multiplied by the weight of its contest.")
WEIGHTS_TRANSPOSED = Mistake(
    "A weight's indices swapped", "The true label comes first, and the rival second."
)
WEIGHT_INSIDE = Mistake("The weight put on the margin", "It multiplies the penalty, after φ is applied.")
TIE_MISSED = Mistake("A tie missed", "Every label that shares the top score is a winner.")
TIE_RULE = Mistake("The tie broken another way", "The decoder predicts one label: the first of the winners.")
SMALLEST_WINS = Mistake("The order upside down", "The largest value wins, and it may well be negative.")
ONE_DIRECTION = Mistake(
    "One direction of a pair dropped", "Either label of a pair may be the true one, so a pair has two terms."
)
PAIRS_TWICE = Mistake(
    "Each pair counted twice", "A pair's contribution already holds both of its directions."
)
TWO_LABELS = Mistake("Two labels assumed", "With a third label, p_b is not 1 − p_a.")
SAME_MARGIN = Mistake(
    "One margin used in both directions", "When the other label is true, the difference changes its sign."
)
FLAT_PART_MISSED = Mistake(
    "A flat stretch missed", "Work out the slope of each of the three straight pieces."
)
FLAT_PART_INVENTED = Mistake(
    "A flat stretch that is not there", "A lead keeps costing as it grows, if the other label is possible."
)
FACTOR_TWO = Mistake(
    "A factor of 2 lost", "At a corner of the graph, one label has the margin −1. What is φ(−1)?"
)

REVERSED_PREFERENCE = Mistake(
    "A preference read backwards", "In q_ab, the first label is the one that wins with that probability."
)
UNSIGNED_ADVANTAGE = Mistake("Probabilities added, not differences", "Each contest gives q_ab − q_ba.")
HALF_THE_ADVANTAGE = Mistake("q − ½ given for 2q − 1", "Each contest gives q_ab − q_ba.")
DEFEATS_IGNORED = Mistake("The defeats left out", "A contest that a label loses counts against it.")
VOTES_FOR_ADVANTAGES = Mistake("Votes counted", "The advantage rule looks at how decisive each contest was.")
ADVANTAGES_FOR_VOTES = Mistake("Advantages used", "A vote is the same size however narrow the win.")
DRAW_MISCOUNTED = Mistake("A draw miscounted", "At q = ½ nobody wins, and the two labels share the vote.")
LEADER_FOR_CONDORCET = Mistake(
    "A leader taken for a Condorcet winner", "A Condorcet winner strictly beats every other label."
)
