"""The questions of each chapter's quiz."""

from pymargins.course import _mistakes as slip
from pymargins.course._calculations import applied, binary, multiclass, optimal, pairwise
from pymargins.course._exercises._shared import by_label, by_pair, exact
from pymargins.course._forms import Interval, Letters, Numbers, YesOrNo
from pymargins.course._quizzes import Item
from pymargins.losses import hinge, squared

_TWO_KINDS = exact(0.3, 0.9), exact(0, 1), exact(0.25, 0.75)

ITEMS = {
    1: [
        Item(
            r"With the hinge loss, $\eta = 0.9$ and $s = 0.5$, what is the conditional risk?",
            binary.CONDITIONAL_RISK.of(*exact(0.9, 0.5), hinge),
            [slip.SWAPPED_ETA, slip.ONE_LABEL, slip.UNWEIGHTED],
            "The likely label pays 0.5, the unlikely one pays 1.5, and each is weighted by its probability.",
        ),
        Item(
            r"What is the regret of the score $0$ when $\eta = 0.4$?",
            binary.REGRET.of(*exact(0.4, 0), hinge),
            [slip.ZERO_AS_MINUS, slip.RISK_FOR_REGRET, slip.SIGNED_REGRET],
            "The score 0 predicts +1 and errs with probability 0.6, where 0.4 was possible.",
        ),
        Item(
            r"What is the regret of the score $3$ when $\eta = 0.75$?",
            binary.REGRET.of(*exact(0.75, 3), hinge),
            [slip.RISK_FOR_REGRET, slip.RIGHT_SCORE_CHARGED],
            "It makes the Bayes decision. Its mistakes are ones that nobody could avoid.",
        ),
    ],
    2: [
        Item(
            r"With the hinge loss, $\eta = 0.2$ and $s = 2$, what is $C_\eta(s) - C_\eta(-s)$?",
            binary.GAP.of(*exact(0.2, 2), hinge),
            [slip.REVERSED_GAP, slip.REGRET_FOR_GAP, slip.NO_FLOOR],
            "The two factors are −0.6 and −3. The score is wrong, and reflecting it helps.",
        ),
        Item(
            r"A model trained with the squared loss gives $s = -0.5$ where $\eta = 0.7$. What is its regret?",
            binary.REGRET.of(*exact(0.7, -0.5), squared),
            [slip.GAP_FOR_REGRET, slip.RISK_FOR_REGRET, slip.SIZE_MATTERS],
            "A wrong score has regret |2η − 1|, whatever loss it was trained with.",
        ),
        Item(
            r"With the hinge loss, $\eta = 0.6$ and $s = 1$, what is $C_\eta(s) - C_\eta(-s)$?",
            binary.GAP.of(*exact(0.6, 1), hinge),
            [slip.REVERSED_GAP, slip.REGRET_FOR_GAP, slip.ONE_FACTOR],
            "The score is already right, so reflecting it raises the risk, and the gap is negative.",
        ),
    ],
    3: [
        Item(
            r"A quarter of the mail has $\eta = 0.3$ and the score $0$. The rest has $\eta = 0.9$ and the score $1$. "
            "What is the population hinge risk?",
            binary.POPULATION_RISK.of(*_TWO_KINDS, hinge),
            [slip.SHARES_IGNORED, slip.SWAPPED_ETA, slip.LABEL_IGNORED],
            "The conditional risks are 1 and 0.2, and each is weighted by its share.",
        ),
        Item(
            "What is the error rate of that filter?",
            binary.ERROR_RATE.of(*_TWO_KINDS),
            [slip.ZERO_AS_MINUS, slip.REGRET_FOR_RISK, slip.SHARES_IGNORED],
            "It predicts +1 everywhere, and errs on 70% of the first kind and 10% of the second.",
        ),
        Item(
            "And its population regret?",
            binary.POPULATION_REGRET.of(*_TWO_KINDS, hinge),
            [slip.ZERO_AS_MINUS, slip.RISK_FOR_REGRET, slip.RIGHT_SCORE_CHARGED],
            "Only the first kind has a wrong score. It costs 0.4, on a quarter of the mail.",
        ),
    ],
    4: [
        Item(
            "The scores of $A$, $B$ and $C$ are $(2, 1.5, 1.75)$, and $A$ is true. What is the all-pairs hinge loss?",
            multiclass.LOSS.of("A", by_label(2, 1.5, 1.75), {}, hinge),
            [slip.MAX_FOR_SUM, slip.OWN_TERM, slip.REVERSED_MARGIN],
            "Both rivals are within 1 of the true label. They cost 0.5 and 0.75.",
        ),
        Item(
            "The scores are $(-1, -3, -1)$. Which labels are winners?",
            multiclass.WINNERS.of(by_label(-1, -3, -1), form=Letters("ABC")),
            [slip.TIE_MISSED, slip.SMALLEST_WINS],
            "Both have the largest score. That it is negative does not matter.",
        ),
        Item(
            "The scores are $(0.5, 0, -2)$, and $A$ is true. With $w_{AB} = 4$, $w_{BA} = 2$ and other weights of 1, "
            "what is the weighted hinge loss?",
            multiclass.LOSS.of("A", by_label(0.5, 0, -2), by_pair(AB=4, BA=2), hinge),
            [slip.WEIGHT_INSIDE, slip.WEIGHTS_IGNORED, slip.WEIGHTS_TRANSPOSED],
            "Only B is close enough to cost anything, and its penalty of 0.5 counts four times.",
        ),
    ],
    5: [
        Item(
            "Two labels have $p_a = 0.5$ and $p_b = 0.1$, and $s_a - s_b = -0.5$. What does the pair add to the "
            "hinge risk?",
            multiclass.PAIR.of(*exact(0.5, 0.1, -0.5), hinge),
            [slip.ONE_DIRECTION, slip.REVERSED_MARGIN, slip.SAME_MARGIN],
            "A true a pays 1.5 and a true b pays 0.5, each weighted by its own probability.",
        ),
        Item(
            "Which differences $s_a - s_b$ minimise that pair's hinge contribution?",
            multiclass.PAIR_MINIMIZERS.of(*exact(0.5, 0.1), form=Interval()),
            [slip.REVERSED_MARGIN, slip.FLAT_PART_INVENTED],
            "The likelier label should lead by exactly 1. Beyond that, only b's penalty changes, and it grows.",
        ),
        Item(
            "What is the hinge risk of the scores $(1, 0, 0)$ when $p = (0.6, 0.3, 0.1)$?",
            multiclass.RISK.of(by_label(0.6, 0.3, 0.1), by_label(1, 0, 0), hinge),
            [slip.ONE_DIRECTION, slip.OWN_TERM, slip.MAX_FOR_SUM],
            "The three pairs add 0.6, 0.2 and 0.4.",
        ),
    ],
    6: [
        Item(
            "Let $q_{AB} = 0.6$, $q_{BC} = 0.9$ and $q_{CA} = 0.7$. What are the advantages of $A$, $B$ and $C$?",
            pairwise.ADVANTAGES.of(by_pair(AB=0.6, BC=0.9, CA=0.7), form=Numbers("ABC")),
            [slip.REVERSED_PREFERENCE, slip.DEFEATS_IGNORED, slip.UNSIGNED_ADVANTAGE],
            "Each label's defeat is taken from its win, and the three results sum to 0.",
        ),
        Item(
            "Which labels have the most votes in that table?",
            pairwise.VOTE_WINNERS.of(by_pair(AB=0.6, BC=0.9, CA=0.7), form=Letters("ABC")),
            [slip.TIE_MISSED, slip.ADVANTAGES_FOR_VOTES],
            "It is a cycle, so each label wins one contest.",
        ),
        Item(
            "Let $q_{AB} = 0.2$, $q_{BC} = 0.5$ and $q_{AC} = 0.6$. Which label, if any, is a Condorcet winner?",
            pairwise.CONDORCET_WINNER.of(by_pair(AB=0.2, BC=0.5, AC=0.6), form=Letters("ABC")),
            [slip.LEADER_FOR_CONDORCET],
            "B is unbeaten, but it only draws with C.",
        ),
    ],
    7: [
        Item(
            r"For the hinge at $\eta = 0.7$, what is the optimal wrong risk $H^-(\eta)$?",
            optimal.WRONG_RISK.of(*exact(0.7, 1), hinge),
            [optimal.REFLECTED_BEST, slip.MISTAKES_FOR_LOSS],
            "The cheapest score on the wrong side is 0, where both labels pay 1.",
        ),
        Item(
            "Under the squared loss a classifier has the risk $0.36$, and the least possible is $0.2$. What is "
            "the bound on its regret?",
            optimal.BOUND.of(*exact(0.36, 0.2, 1), squared),
            [optimal.PSI_FOR_INVERSE, optimal.EXCESS_FOR_BOUND, optimal.RISK_FOR_EXCESS],
            "The excess is 0.16, and the bound is its square root.",
        ),
        Item(
            "Under five times the hinge loss the risk is $1.5$, and the least possible is $1$. What is the "
            "bound on the regret?",
            optimal.BOUND.of(*exact(1.5, 1, 5), hinge),
            [optimal.SCALE_IGNORED, optimal.RISK_FOR_EXCESS, optimal.PSI_FOR_INVERSE],
            "For this loss ψ is five times the regret, and the excess is 0.5.",
        ),
    ],
    8: [
        Item(
            "What is the least all-pairs hinge risk at $p = (0.42, 0.38, 0.2)$?",
            optimal.LEAST_RISK.of(exact(0.42, 0.38, 0.2)),
            [optimal.PAIRS_UNCOUPLED, optimal.FULL_ORDER, optimal.PLUS_ONE],
            "The best scores tie the top two labels, and cost 1 plus three times the smallest probability.",
        ),
        Item(
            "Is the hinge consistent at that $p$?",
            optimal.CONSISTENT.of(exact(0.42, 0.38, 0.2), form=YesOrNo()),
            [optimal.TIE_EXCUSED],
            "The less likely second label is a winner too.",
        ),
        Item(
            "What are the best hinge scores at $p = (0.25, 0.3, 0.45)$?",
            optimal.BEST_SCORES.of(exact(0.25, 0.3, 0.45), form=Numbers("ABC")),
            [optimal.FULL_ORDER, optimal.UNSORTED],
            "The runner-up is below one third, so it is tied with the last label and not with the first.",
        ),
    ],
    9: [
        Item(
            "Let $q_{AB} = 0.9$, $q_{BC} = 0.8$ and $q_{CA} = 0.4$. On the linear scale, what is the cyclic flow "
            r"in the direction $A \to B \to C \to A$?",
            applied.CYCLIC_FLOW.of(exact(0.9, 0.8, 0.4)),
            [applied.NOT_DIVIDED, applied.SIGNS_DROPPED, applied.CHANCES_FOR_FLOWS],
            "It is the mean of the flows 0.8, 0.6 and −0.2. There is no cycle, and still some flow goes round.",
        ),
        Item(
            "What is the maximal lottery for that table?",
            applied.LOTTERY.of(exact(0.9, 0.8, 0.4), form=Numbers("ABC")),
            [applied.OWN_WIN, applied.CHANCES_FOR_FLOWS],
            "A beats both of its rivals, so no reply can beat always playing A.",
        ),
        Item(
            "Now let $q_{AB} = 0.8$, $q_{BC} = 0.55$ and $q_{CA} = 0.65$. What is the maximal lottery?",
            applied.LOTTERY.of(exact(0.8, 0.55, 0.65), form=Numbers("ABC")),
            [applied.OWN_WIN, applied.ALL_ON_THE_LEADER],
            "In a cycle, each label's weight is proportional to the flow on the opposite side.",
        ),
    ],
    10: [
        Item(
            "The scores are $(1, 0.5, 2, -1)$, and the first label is true. What are the slopes of the all-pairs "
            "hinge loss?",
            applied.SLOPES.of(0, exact(1, 0.5, 2, -1), form=Numbers("ABCD")),
            [applied.STEP_FOR_SLOPE, applied.FAR_RIVALS, applied.ONLY_THE_STRONGEST],
            "Two rivals have a margin below 1, and the true label balances them.",
        ),
        Item(
            "A score function has the sigmoid risk $0.5$. What is its risk once each label is flipped with "
            "probability $0.1$?",
            applied.NOISY_RISK.of(*exact(0.5, 0.1, 2)),
            [applied.ONE_RHO, applied.K_IGNORED, applied.WRONG_DIRECTION],
            "It is 0.8 times the clean risk, plus 0.1 times 2.",
        ),
        Item(
            "With a quarter of the labels flipped, another has the sigmoid risk $0.6$. What is its clean risk?",
            applied.CLEAN_RISK.of(*exact(0.6, 0.25, 2)),
            [applied.WRONG_DIRECTION, applied.K_IGNORED],
            "The noise halves the risk and adds 0.5, so undo those two steps.",
        ),
    ],
}
