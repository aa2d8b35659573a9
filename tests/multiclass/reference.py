"""Linear programs written straight from the definitions, and the lattice that they are compared on."""

from fractions import Fraction
from itertools import permutations

import numpy as np
from scipy.optimize import linprog

HINGE = [(0, 0), (-1, 1)]


def lattice(n):
    """Every p with three entries that are multiples of 1/n, boundaries included."""
    return [[Fraction(x, n) for x in (a, b, n - a - b)] for a in range(n + 1) for b in range(n + 1 - a)]


def least(k, terms, top=None, sum_zero=False):
    """The minimum over s of Σ mass·max(row·s + constant), for terms (mass, [(row, constant), ...])."""
    slack = np.eye(len(terms))
    rows = [[*row, *-slack[i]] for i, (_, lines) in enumerate(terms) for row, _ in lines]
    limits = [-constant for _, lines in terms for _, constant in lines]
    if top is not None:
        rows += [[*(unit - np.eye(k)[top]), *0 * slack[0]] for unit in np.eye(k)]
        limits += [0] * k
    equal = {"A_eq": [[1] * k + [0] * len(terms)], "b_eq": [0]} if sum_zero else {}
    result = linprog([0] * k + [float(mass) for mass, _ in terms], rows, limits, bounds=(None, None), **equal)
    assert result.success
    return result.fun


def all_pairs(p, lines=HINGE, weights=None, top=None):
    e = np.eye(len(p))
    terms = [
        (p[a] * (1 if weights is None else weights[a][b]), [(m * (e[a] - e[b]), c) for m, c in lines])
        for a, b in permutations(range(len(p)), 2)
    ]
    return least(len(p), terms, top)


def rival(name, p, top=None):
    k, e = len(p), np.eye(len(p))
    zero = (np.zeros(k), 0)
    if name == "crammer_singer":
        terms = [(p[y], [zero, *((e[j] - e[y], 1) for j in range(k) if j != y)]) for y in range(k)]
    else:
        terms = [(p[y], [zero, (e[j], 1)]) for y, j in permutations(range(k), 2)]
        if name == "one_vs_all":
            terms += [(p[y], [zero, (-e[y], 1)]) for y in range(k)]
    return least(k, terms, top, sum_zero=name == "lee_lin_wahba")


def verdict(solve, p):
    """The infimum, and whether putting any less likely label on top raises it."""
    risk = solve(p)
    return risk, all(solve(p, top=j) > risk + 1e-8 for j in range(len(p)) if p[j] < max(p))
