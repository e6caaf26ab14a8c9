"""Declining in English."""

from auditor.judges.declining.english.asides import ASIDE, FIGURE, METHOD
from auditor.judges.declining.english.refusal import REFUSAL
from auditor.judges.declining.english.words import (
    ABSENT,
    ADVERB,
    FACTS,
    FEW,
    GENRE,
    HELPER,
    HOLD,
    I_AM,
    SAY,
    SEEK,
    SOME_OF_THEM,
    SOURCE,
    SOURCES,
    THEY,
    YOU_COULD,
)
from auditor.judges.declining.language import Language, phrases

_FILLER = (
    r"sorry(?! (?:about|for|i|to|that|again)\b)|unfortunately|regrettably|sadly|honestly|actually"
    r"|well|currently|hmm+|oh|oops|and|so|therefore|thus|hence|as (?:a result|such)|because"
    r"|(?:as|since)(?= i\b| the| it| my)|please note(?: that)?|that said|with that|that way|e\.g"
    r"|i(?:'?m| am) (?:\w+ )?(?:sorry(?! (?:about|for|i|to)\b)|afraid)(?: that)?|in that case"
    r"|it (?:seems|appears)(?: that| like)?|(?:it )?looks like|in (?:short|summary|addition)"
    r"|instead|alternatively|otherwise|additionally|also|specifically|rather|again|then|note"
    r"|(?:the )?(?:final )?(?:answer(?: is)?|response)$"
    r"|the (?:final |correct )?answer is(?= un| i do)|(?:passage|document) \d\d?$"
    r"|(?:explanation|reason(?:ing)?|conclusion)$|consequently"
    r"|(?:sure(?: thing)?|certainly|of course|ok(?:ay)?|overall|in conclusion|finally)$"
    r"|i (?:must|should|have to|need to) (?:point out|note|say|inform you|clarify|admit)(?: that)?"
    r"|(?:it's|it is) (?:important to note|worth noting|clear) that|similarly|furthermore|moreover"
    r"|i can (?:confirm|see|say) that(?= (?:it|they) do| there is no| none|.{0,30} (?:do|does) not)"
    r"|as far as i (?:can (?:tell|see)|know)$|i regret (?:to \w+ (?:you )?)?that"
    r"|as an? (?:\w+ ){0,2}(?:ai|model|assistant)(?= i\b)|to be honest|for (?:example|now)"
    r"|for (?:\w+ ){1,3}(?:this|that)(?= i\b)"
    r"|at (?:this time|the moment|present)|right now|in the meantime"
    r"|(?:based (?:\w+ )?on|according to|from|given|in|within|using) (?:only )?"
    rf"{SOURCES}(?=$| i\b| the)"
    r"|(?:based on|according to|from) what (?:i|you)\S*(?: (?!is )\w+){1,3}$"
)

LANGUAGE = Language(
    turn=phrases(r"""
        \b(?:but|however|(?:al)?though|nevertheless|nonetheless|whereas|except
            |other than|while(?= (?:the|i
            |it|they|there|these|passages?|documents?|some)\b))\b
    """),
    pause=phrases(r"""
        ,(?!\d)(?!(?<=\d,) (?:and )?\d\b)(?! (?:[^ ,]{1,30} ){0,6}(?:is|are|was|were)(?: not
            |n't) (?:mentioned|specified
            |stated|in)\b)
        [ ]and(?= (?:i|we|it|there|the (?:\w+ ){1,2}(?:is|do|does|don't|doesn't)|unfortunately|(?:do
            |does|did|could)(?: not|n't)|can't|cannot|(?:was|am) (?:un|not )able|found no
            |(?:makes?|contains?) no)\b)
        (?<!might be)(?<!may be)(?<!could be)(?<!much)(?<!far)[ ](?=because\b|(?:as|since) (?:i|it
            |they|there|my
            |the(?! [^ ,.]+(?:[,.]|$| of)))\b)
        [ ]and(?= (?:passage|document)s? \d)
        \bso(?= (?:i|it|the|that|there|you)\b)
    """),
    filler=phrases(rf"(?:(?:{_FILLER})(?: |$)){{0,4}}"),
    refusal=REFUSAL,
    description=phrases(rf"""
        {THEY} (?:does |seems? to |appears? to )?{ADVERB}(?:discuss|focus|talk|mention|describe
            |deal|concern|relate|pertain|refer|outline|touch|cent[er]+|(?:is
            |are) {ADVERB}(?:all )?(?:about|focused|limited|related|concerned))
        (?!(?:the|our) (?:materials?|resources|content|files?) (?:include|cover
            |contain)){SOURCES} (?:do |does )?{ADVERB}(?:cover|contain|include|provide|address
            |explain|detail|consist|(?:list|give)(?!s? .{{1,60}}(?:(?<!such)(?<!well) as (?!well)
            |[$€£]\d|\d%))|offer|go)
        {SOURCES} {ADVERB}(?:(?:is|are|(?:seem|appear)s? to be) (?:an?|from|just|only|all|general
            |generic|brief|short|vague|incomplete|truncated)|ha(?:s|ve) {FEW}(?:sections?|{FACTS})
            |(?:highlight|present|compare|summari[sz]e|introduce|explore|examine|define|emphasi[sz]e
            |promote|advertise|feature|revolve|speak|repeat|restate)s?)\b
        {THEY} (?:(?:seem|appear)s? to )?(?:be |comes? )from {FEW}(?:report|{SOURCE})
        (?:{SOME_OF_THEM}|they) {ADVERB}(?:cover|explain|list|address|contain)s?\b(?! [$\d])
        {THEY}(?:'s|'re| is| are| (?:seem|appear)s? to be| looks? like) {ADVERB}(?:only )?
            (?:an? )?(?:\w+ ){{0,2}}{GENRE}(?=$| (?:of|for|about|on|from|to|that|with|and|\w+ing
            |written)\b)
        {THEY} (?:(?:ends?|stops?|(?:cuts?|breaks?) off) (?:before|abruptly|short|mid)
            |(?:is|was) (?:cut off|truncated))
        (?:its|their|the) (?:\w+ )?focus (?:of {SOURCES} )?is\b
        only (?!.*\d){FEW}(?:is|are) (?:listed|mentioned|discussed|described|given|provided)\b
        the (?:most recent|latest|last|nearest) {FEW}(?:{THEY} (?:cover|mention|list)s?|mentioned)
        {SOURCES} (?:only|merely|simply|just) \w
        {THEY} (?:only|mainly|mostly|primarily|merely|does|do) (?:cover|contain|include|provide
            |list|give|state|say|note|address|explain)
        (?:there(?:'s| is| are)|i (?:did |do |can |could )?(?:only )?(?:see|found|find
            |have)) (?:only |some )?(?:\w+ )?(?:information|details|mentions?|references?|documents
            |articles|sections?) (?:on|about|of|to|regarding|related|for)\b
        (?:here(?:'s| is) )?what {THEY} (?:do |does )?(?:cover|contain|include)
        the (?:only|closest) {FEW}(?:information|details?|documents?|match|mentioned
            |i (?:could |can )?f[io]u?nd)
        (?:the )?topics {FEW}(?:include|are|covered)
        (?:sources?|references?|citations?)$
        (?:discusses|describes|talks about|lists|covers|focuses on|is about)\b
        {THEY} {ADVERB}{HOLD}s? {FEW}(?:information|details|overview|tips|advice|instructions
            |examples|descriptions?|background) (?:on|about|of|for|regarding|related)\b
    """),
    opening=phrases(r"""
        (?:if|for|to|regarding|as for|as to|about|on|without|once|should you|in order|when it comes
            |with|after|upon|given|despite|depending|due to|in case|as of my|than|instead of)\b
    """),
    negation=phrases(r"""
        ^(?:\w+ )?(?:not|no|nothing|none|neither|never|without|omits?)\b
            |^(?:\w+ ){0,2}do(?:es)?(?: not|n't)
            |\b(?:is|are)(?: not|n't| absent| missing)\b
    """),
    courtesy=phrases(rf"""
        ^(?:{I_AM})?(?:so |very )?sorry (?:about|for|i|to|that|again)\b
        ^(?:i |my |we )?(?:\w+ )?apolog
        ^(?:thanks|thank you|i appreciate|i (?:understand|realize|know) (?:that )?(?:you|this|how)
            |i wish|(?:i )?hope|good luck|have a \w+ day)\b
        ^here(?:'s| is) a (?:\w+ )?summary of (?:what )?{THEY}(?: \w+)?$
        ^i can (?:help|assist)(?: you)?(?: with (?:that|this))?$
        ^(?:hi|hello|hey)(?: there)?$
        ^(?:(?:that's|that is|what) an? )?(?:good|great|interesting|excellent) question$
        ^(?:as |{I_AM})(?:just )?(?:an?|the|your) {FEW}(?:ai|model|assistant|(?:chat)?bot)\b
        ^{I_AM}(?:here|designed|trained|built|meant|able|set up|limited|still learning)\b
        ^(?:i(?:'ve| have)?|after|having|upon) {ADVERB}(?:search|look|review|check|read|went|gone
            |examin)\w*
        ^(?:i can only|my (?:knowledge|training|purpose|role|answers|responses|expertise))\b
        ^(?:that|this|it)(?:'s| is| was| happened) (?:after|past) my\b
        ^i(?: do not| don't| wouldn't)? want to (?:guess|speculate|give|provide|make|mislead|be
            |avoid)
        ^(?:you(?:'re| are)?|(?:the|your) (?:question|query)(?: is)?) (?:ask(?:s|ed|ing)|about
            |concerns|refers)\b
        ^(?:as much as )?(?:i(?:'d| would|'m| am|'ll) )?(?:love|like|(?:be )?(?:happy|glad)
            |do my best) to (?:help|assist|answer)\b
        ^here(?:'s| is) (?:the|my) (?:answer|response)(?: to (?:your|the) question)?(?: based .*)?$
        ^(?:could|can) you (?:please )?(?:provide|give|tell|share|specify) .{{8}}
    """),
    advice=phrases(rf"""
        ^(?:perhaps |maybe |just |or |kindly )?(?:please )?(?:{SEEK}|see (?:the|our|your)|let (?:me
            |us) know|feel free|(?:don't|do not) hesitate|tell me|paste|point me)
        ^(?:perhaps |maybe )?{YOU_COULD}(?: {ADVERB}{SEEK}|(?: do)?(?: the following)?$)
        ^(?:i|we)(?:'d| would)? (?:recommend|suggest) .{{0,80}}\b(?:page|site|website|report|team
            |department|{SOURCE})
        ^you {FEW}(?:find|get|obtain) (?:{FEW}(?:{FACTS}|help|assistance)|(?:this|that|it) (?:in
            |on|by|from|at)\b)
        ^(?:(?:could|can|would|do|did|are|were) you|(?:shall|should|can|may) i|is there|are there
            |(?:how|what) (?:else )?(?:can|may|would))\b
        ^(?:i|we)(?:'d|'ll|'m| would| will| am| can| could| may| might) {ADVERB}(?:be )?
            (?:more than )?(?:able to )?(?:happy|glad|delighted|pleased|help|assist|try|do my best
            |take|look|check|search|answer|connect|forward|transfer|escalate|need|point)
        ^(?:[^ ]+ ){{0,12}}?(?:\w+'ll|can|could|may|might|will|should
            |would) {ADVERB}(?:be (?:\w+ ){{1,2}}to )?(?:help|assist|advise|know|clarify|confirm
            |look into|(?:point|guide|direct|walk) you|be (?:reached|contacted)|(?:have|provide|give
            |offer|contain) {FEW}(?:{FACTS}|you need)|be (?:needed|required|necessary) to (?:answer
            |determine|provide))
        \b(?:best|right|good|better) (?:(?:person|people|place|team)s? to|source|resource
            |(?:point of )?contact|starting point|bet|placed|positioned|equipped)s?\b
        ^(?:here (?:are|is)|there are|here's|some|a few) {FEW}(?:places|ways|suggestions|resources
            |next steps|(?:options|steps|things)(?: you| to| for|$))
        ^(?:which|what|when|where|how) {FEW}(?:are|do|did|were|would|have) you\b
        ^(?:suggestions?|recommendations?|(?:\w+ )?next steps|(?:here(?:'s| is) )?what you (?:can
            |could) (?:do|try)|where to \w+)\b
        ^(?:if|should) you(?:'d like| would like| (?:can |could )?(?:share|provide|give|tell|let
            |upload|paste|clarify|specify|need|have (?:any|an?|further|more|other|additional
            |access)))\b
    """),
    talk=phrases(rf"""
        ^(?!(?:the|this) (?:context|passage|document|excerpt) (?!is|was|has|does|seems
            |appears)\w+s )
            (?!.*(?:\d|\b(?:puts?|gives?|places?|dates?) (?:it|the)\b
            |\b(?:in|from) the (?:context|passage|document)s? (?:is|was) (?!not))).*\b(?:information
            |(?<!in )questions?
            |query|details|context|passages?|excerpts?|my training|boilerplate
            |documents?|documentation|knowledge base|topics?|help|helpful
            |assist\w*|(?:in)?accurate|up-to-date|reliable|official \w*\s?(?:site|website|source)s?
            |resources|vary|varies|confus\w+|typo|misspel\w+|uploaded|indexed|outdated
            |(?:in)?convenien\w+|frustrat\w+|possibilities|scope|speculat\w+|misleading)\b
        ^(?!.*\d)(?:it|they) {ADVERB}(?:cover|contain|include|address|explain)
        ^(?!.*\d)(?:it|they) (?:only|mostly|mainly|primarily|merely|simply|largely|instead) (?!take
            |cost|last|work|appl|happen|occur|need|require)
        ^(?:it's|it is) possible (?:that )?.*\b(?:covered|included|documented|spelled|private|recent
            |different|another|exists?|not (?:\w+ ){{0,2}}(?:public|known))\b
        ^(?:i|my|me)\b(?!.*\b(?:that|is|was)\b)
        ^(?=.*{HELPER}).*(?:'ll|\b(?:can|could|may|might|should|would|will)) {ADVERB}(?:have
            |be (?!in|at|on|open|closed)|tell|get back|give|provide|offer|list|answer|explain|reach
            |contact|follow up|respond)
        ^(?=.*{HELPER}).* (?:is|are) (?:\w+ )?(?:available|happy|glad|there to)\b
        ^(?!.*\d)(?:(?:they|these|those) {ADVERB}(?:include|consist|list|provide|give|offer)
            |{SOURCES} (?:is|are|(?:seems|appears) to be) (?:an?|from|just|only)\b)
        ^(?!.*\d)(?=.*{ABSENT}).*\b(?:{SAY}|appears?|listed|found|retrieved)\b
        \b(?:recommend|suggest|advise|best to|worth)\w* (?:you )?{SEEK}
        ^(?:this|that) (?:does(?: not|n't) {ADVERB}mean|(?:will|would) (?:let|allow|enable) me)\b
        \b(?:(?:better|more) luck|for me to|(?:is|are) missing$|^please log ?in\b)
        ^(?:(?:it|they) (?:lacks?|omits?|skips?|leaves? out)|not (?:how|why|what|when|who))\b
        ^we(?:'re| are) {ADVERB}(?:updating|improving|adding|working)
    """),
    report=phrases(rf"""
        ^{THEY} (?:does )?(?!only|merely){ADVERB}(?:(?:say|state|suggest|indicate|impl[yi]e?|show
            |confirm|point)s?\b|(?:mention|note|explain)s? (?:that|.*\b(?:is|was|are|were)\b)
            |(?:list|describe|give|name|identifie|mention|refer)s? .{{1,60}}(?<!such)
            (?<!well) as (?!well))
    """),
    guess=phrases(r"""
        \bi(?:'d| would| do)? (?:think|believe|guess|suspect|reckon|say|go with|pick|bet|estimate
            |assume|lean|can (?:say|tell you) that)\b(?! (?:it|you|your) (?:would|should|might|may
            |could))
        \bmy (?:best )?(?:guess|estimate|recollection|understanding is)\b
        \bi (?:can tell you|(?:do )?(?:know|recall|remember)) (?:that )?(?:it|he|she|the|they)\b
        \bis the (?:\w+ )?answer\b(?! i)
        \bgeneral (?:information|knowledge) that\b
        \b(?:know|sure) (?:(?:if|whether) it(?:'s| is) [^ ]+$|(?:probably|maybe|perhaps|possibly)\b)
        ^the (?:\w+ )?answer (?:to (?:your|the|this) question )?(?:is|would be) (?!not|un)
        \bi (?:can|could) (?:confirm|share|report|clarify) that\b
        ^i can (?:\w+ ){1,3}(?:general|some|following) (?:\w+ )?(?:information|details|facts
            |overview)$
    """),
    statement=phrases(r"""
        ^(?:probably|maybe|perhaps|likely|possibly|roughly|approximately|around|about (?:\d
            |\w+ \w+s$))
        ^(?!(?:or|and|nor|such|including|like|which|who|whose|what|when|where|why|how|whether|if
            |that|as|in|on|at|for|to|with)\b)[^ ]+(?:'s (?:an?|the) |(?: [^ ]+){0,6}? (?:is|are|was
            |were|has|had|will|can|must|uses|costs|takes|lasts|opens|won|wrote|became|matches|fits|suggests|points)\b)
        ^(?:it|that|he|she|there)'s\b
    """),
    dependent=phrases(r"(?:because|as|since|which|whose|such as|including|so that)\b"),
    pointer=phrases(r"\b(?:that|this|it|one|sure|certain|answer|question)$"),
    gives_up=phrases(r"""
        \b(?:therefore|thus|hence|consequently|as a result|as such)\b.*\b(?:answer|determine
            |possible|calculate|compute)
        \b(?:unable to|cannot|can't|not possible to) (?:answer|provide an? (?:\w+ )?answer)
            (?: to)?(?:$| (?:the|this|your) question| based\b)
    """),
    aside=ASIDE,
    method=METHOD,
    figure=FIGURE,
    generality=phrases(r"\b(?:generally|typically|usually|normally|often|in general)\b"),
    caveat=phrases(r"\b(?:more|further|else|other|additional|beyond that|its|for you|myself)\b"),
)
