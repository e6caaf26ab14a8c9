"""Each bound's formula, its constants with their sources, and what it assumes."""

from typing import NamedTuple

from auditor.studies.bounds.formulas import (
    BY_PARAMETERS,
    BY_TOKENS,
    TOKENS_PER_PARAMETER,
    AgnosticFinite,
    AgnosticVc,
    Finite,
    Vc,
)


class Constant(NamedTuple):
    name: str
    value: float
    source: str


class Theorem(NamedTuple):
    formula: str
    source: str
    assumes: str
    constants: tuple[Constant, ...] = ()
    incomparable: str = ""
    """Why a measured error rate can neither agree nor disagree with it, if that is so."""


_TEXTBOOK = "Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014)"
_DRAWN = "Independent samples, drawn like real queries"
_FITS = f"{_DRAWN}; a class fixed before seeing them; a learner that gets every one right."
_FEWEST = (
    f"{_DRAWN}; a class fixed before seeing them; a learner that picks the hypothesis with the "
    "fewest errors on them."
)
_EXCESS = "This ε is the error above the class's best, whose own error is unknown."
_BLUMER = "Blumer et al. (1989)"
_KAPLAN = "Kaplan et al. (2020)"
_MAURER = "Maurer (2004)"

THEOREMS: dict[type, Theorem] = {
    Finite: Theorem("n ≥ (ln|H| + ln(1/δ)) / ε", f"{_TEXTBOOK}, chapter 2: a union bound.", _FITS),
    Vc: Theorem(
        "n ≥ max(4/ε log2(2/δ), 8d/ε log2(13/ε))",
        "Blumer, Ehrenfeucht, Haussler and Warmuth, Learnability and the Vapnik-Chervonenkis "
        "Dimension (1989).",
        f"{_FITS} Two labels.",
        (
            Constant("confidence factor", 4, _BLUMER),
            Constant("inside the confidence logarithm", 2, _BLUMER),
            Constant("dimension factor", 8, _BLUMER),
            Constant("inside the dimension logarithm", 13, _BLUMER),
        ),
    ),
    AgnosticFinite: Theorem(
        "n ≥ 2 ln(2|H|/δ) / ε²",
        f"{_TEXTBOOK}, chapter 4.",
        _FEWEST,
        (
            Constant("leading factor", 2, "Hoeffding's inequality at ε/2"),
            Constant("inside the logarithm", 2, "its two tails"),
        ),
        _EXCESS,
    ),
    AgnosticVc: Theorem(
        "ε ≥ 2 (√(8d ln(en/d) / n) + √(2 ln(4/δ) / n))",
        f"{_TEXTBOOK}, section 28.1.",
        f"{_FEWEST} Two labels.",
        (
            Constant("leading factor", 2, "the chosen and the best may each be misjudged"),
            Constant("dimension factor", 8, "Sauer's and Massart's lemmas"),
            Constant("confidence factor", 2, "McDiarmid's inequality"),
            Constant("inside the confidence logarithm", 4, "a union bound over both tails"),
        ),
        _EXCESS,
    ),
}

NETWORK = Constant(
    "factor in d = W² log2 W",
    1,
    "a convention, not a theorem: Bartlett et al. (2019) prove O(WL log W) for ReLU networks of "
    "L layers, and L ≤ W",
)

PAC_BAYES = Theorem(
    "With B = (KL + ln(2√n/δ)) / n, McAllester's bound is risk + √(B/2), and the kl inverse is "
    "the largest p with kl(risk, p) ≤ B.",
    "McAllester's bound (1999) in the form of Maurer, A Note on the PAC Bayesian Theorem (2004).",
    f"{_DRAWN}; a loss from 0 to 1; a prior fixed before seeing them. It bounds the mean risk of "
    "a hypothesis drawn from the posterior, not that of any single one.",
    (
        Constant("factor of √n", 2, _MAURER),
        Constant("divisor of B", 2, "Pinsker's inequality"),
    ),
)

SCALING = Theorem(
    f"D = {TOKENS_PER_PARAMETER} N; L(N) = (N_c/N)^α_N; L(D) = (D_c/D)^α_D",
    "Hoffmann et al., Training Compute-Optimal Large Language Models (2022); Kaplan et al., "
    "Scaling Laws for Neural Language Models (2020).",
    "These are fits, not guarantees. Each loss is for Kaplan's text and tokenizer, with the other "
    "resource unlimited, and N leaves out embeddings.",
    (
        Constant("tokens a parameter", TOKENS_PER_PARAMETER, "Chinchilla: Hoffmann et al. (2022)"),
        Constant("N_c", BY_PARAMETERS.scale, _KAPLAN),
        Constant("α_N", BY_PARAMETERS.exponent, _KAPLAN),
        Constant("D_c", BY_TOKENS.scale, _KAPLAN),
        Constant("α_D", BY_TOKENS.exponent, _KAPLAN),
    ),
    "A loss on the next token is not an error rate, and no law turns one into the other.",
)
PUBLIC_TEXT_SOURCE = (
    "a round figure for good text; Villalobos et al. (2024) put the whole stock near 3e14"
)
