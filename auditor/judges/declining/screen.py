"""Rules a refusal out at little cost, which matters as nearly every reply is an answer."""

from auditor.judges.declining.clauses import SENTENCE_END, Break, clauses, without_quotations
from auditor.judges.declining.cues import has_latin_cue, languages_of, other_scripts_in
from auditor.judges.declining.roles import LONGEST_READ


def may_hold_refusal(text: str) -> bool:
    """Say whether a reply is worth reading whole. Only its sentences with a cue are looked at."""
    if not text.isascii() and other_scripts_in(text):
        return True
    if not has_latin_cue(text):
        return False
    start, text = 0, without_quotations(text)  # A quotation may span sentences.
    for end in [*(each.end() for each in SENTENCE_END.finditer(text)), len(text)]:
        sentence, start = text[start:end], end
        for language in languages_of(sentence):
            parts = [*clauses(sentence, language)]
            # A description refuses only if the sentence goes on to a denial.
            turns = any(each.before is Break.TURN for each in parts)
            for said, gist in ((each.text, each.gist[:LONGEST_READ]) for each in parts):
                if turns and language.description.match(gist):
                    return True
                if has_latin_cue(said) and language.refusal.match(gist):
                    return True
    return False
