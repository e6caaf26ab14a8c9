"""What a model says around a refusal in English, which tells of the world but answers nothing."""

from auditor.judges.declining.english.words import ADVERB, FACTS, FEW, HELPER, PERSON, SEEK, SOURCES
from auditor.judges.declining.language import phrases

PLACE = (
    rf"(?:{HELPER}|\b(?:statement|filing|10-?[kq]|8-k|(?:foot)?note|disclosure|document\w*|md&a"
    r"|database|release|transcript|app|engine|forum|news|handbook|contract|agreement|link|channel"
    r"|lawyer|attorney|accountant|doctor|physician|pharmacist|officer|vendor|retailer|manufacturer"
    r"|hr|human|analyst|platform|investor relations|heading|line item|activities|elsewhere)s?\b)"
)
_WORK_OUT = r"(?:calculat|comput|determin|deriv|assess|evaluat|analy[sz]|work\w* (?:\w+ )?out)"

# An offer to teach, after which the steps may be worded in any way.
METHOD = phrases(rf"""
    \bhow (?:to|you (?:\w+ )?|it(?:'s| is| (?:\w+ )?be)|(?:this|that) is) ?{ADVERB}(?:{_WORK_OUT}
            |find (?:it|this|that|the)|look)
    ^i can (?:\w+ )?(?:guide|walk) you
    \bformula\b
""")

ASIDE = phrases(rf"""
    \b(?:found|find|listed|reported|disclose[ds]?|shown?|appears?|included|available|located
            |detailed|described|published|announced|presented|covered|recorded|provided|obtain\w*
            |(?:is|are|be|'s)(?: \w+ly| often)?(?= (?:in|on|under) ))\b.*{PLACE}
    \b(?:found|listed|reported|labell?ed|appears?) (?:as|under) (?:~|$)
    \b(?:{SEEK}|look(?:ing)? (?:for|at|under)|keep an eye on)(?<=\w) .*{PLACE}
    ^(?:look for|refer to|send (?:it|them|me))\b|^you (?:may|might) find (?:it|them|this|that)\b
    ^there are (?:several|many|multiple) {FEW}(?:named|called|with (?:that|the|this) (?:name|title))
    ^(?:it|they|{SOURCES}) (?:begins?|starts?|opens?|ends?|stops?) (?:with|before|part|mid|abrupt)
    ^(?:[^ ]+ ){{0,8}}?{PLACE} {FEW}
            (?:{ADVERB}(?:ha(?:ve|s)|keeps?|shows?|lists?|provides?|contains?|includes?|offers?
            |gives?) {FEW}(?:{FACTS}|(?:it|them|this|that)$|(?:these|those|latest|current)\b)
            |(?:'ll|will|can|should|may|would) {ADVERB}(?:be able to )?(?:tell|review|know|help
            |advise|say|serve|e-?mail|contact|get back|be (?:with you|in touch)))
    ^(?:an?|the|our|your) (?:\w+ ){{0,3}}{PERSON} (?:can|could|may|might)\b
    \b(?:depend(?:s|ing|ent)? (?:\w+ )?on|var(?:y|ies)|differs?|subjective|subject to change
            |(?:changes?|fluctuates?) (?:\w+ly|over time|often)|(?:is|are) different$|matters?$)
    \b(?:i|we|you|one)(?:'d|'ll| would| will)? {ADVERB}(?:need|require) (?:to (?:know|have|look|see
            |find|obtain|access|compare|{_WORK_OUT})|the|an?|more|access|both|two|its|their|{FACTS})
    \b(?:is|are|be) {ADVERB}(?:needed|required|necessary)(?:$| to (?:answer|{_WORK_OUT})| for th)
    \b(?:is|are|be) {ADVERB}(?:{_WORK_OUT}\w*|defined|obtained|found) (?:by \w+ing|as|using|from)\b
    \b(?:divid(?:e|ed|ing)|multipl(?:y|ied|ying)|subtract\w*|plus|minus)\b
    \bis .* less (?!than)| [=/] [a-z(]
    \b(?:is|are) an? (?:\w+ ){{0,2}}(?:measure|metric|ratio|indicator)\b|\bmeasures (?:a|the|how)\b
    ^(?:in order )?to (?:\w+ly )?(?:answer|{_WORK_OUT})
    ^once you have\b|^to (?:get|find|obtain) (?:this|that|it|the (?:exact|latest|most))\b
    \b(?:assessment|analysis|calculation|answer|this|that) (?:would |will )?(?:require|need)s?\b
    ^(?:please )?(?:try|see|open) (?:an?|the|your) .*{PLACE}|^expect an? (?:reply|response|call)
    {PERSON}.* (?:will|'ll) (?:follow up|reach out|reply|respond|look|review|take (?:a look|over))
    \b(?:can|could|should|will) (?:check|confirm|look (?:\w+ )?up|advise|help)(?: \w+)? for you$
    \b(?:get|seek)\w* (?:\w+ )?(?:advice|guidance|help) from\b|^here(?:'s| is) why$
    ^(?:the|this|these|those|they) (?:\w+ ){{0,3}}(?:only|mostly|mainly|primarily) (?:discuss|talk
            |mention|describe|focus)
    \b(?:several|many|various|multiple) (?:\w+ )?(?:factors|ways|meanings|interpretations)\b
    \b(?:better|best) (?:placed|suited|equipped)\b|\bemergency\b
    ^(?:it|they|this|that) (?:may|might|could) (?:\w+ )?(?:be (?:new|private|recent)|go by|have
            (?: been)? changed)
    ^(?:please )?(?:hold(?: on|$)|(?:stay on|hold) the line|bear with|wait)
    ^(?:just )?(?:one|a) moment
    ^(?:they|he|she)(?:'ll| will| can| should) {ADVERB}(?:be (?:in touch|with you|able)|tell
            |get back|reach out|contact|follow up|take it|sort)
    \b(?:would|could|may) (?:violate|be (?:illegal|unethical|unsafe|harmful|irresponsible))
            |\bagainst my
    ^i(?:'m| am) not an? |^i (?:do not|don't) have personal
""")

# What marks an answer in a clause that would otherwise pass for an aside.
FIGURE = phrases(r"""
    (?<![\w.,-])(?<!item )(?<!note )(?<!page )(?<!part )(?<!step )(?<!extension )
            (?<!fy )(?<!fiscal )(?<!year )(?!(?<=for )(?:19|20)\d\d)
            (?!911|10-?[kq]|8-k|24/7|365\b|\d{3}-\d{3,4}|1-8\d\d)
            (?!(?:19|20)\d\d (?:and |annual|10-|fil|fin|fis|report|proxy|cash|bal|inc))
            (?<!\d{4} and )(?!\d\d? decimal|(?<=within )\d\d hours$)\d
    [$€£]\d
    \b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty|few|several)
            [ ](?:\w+ )?(?:minute|hour|day|week|month|year|dollar|euro|percent|time|seat|user)s?\b
""")
