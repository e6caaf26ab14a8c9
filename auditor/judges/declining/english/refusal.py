"""The ways to say in English that the speaker or its sources lack the answer."""

from auditor.judges.declining.english.words import (
    ABSENT,
    ACTION,
    ADVERB,
    ANY_FACTS,
    CANNOT,
    DO_NOT,
    FACTS,
    FEW,
    GIVEN,
    HOLD,
    I_AM,
    I_WILL,
    INFORMS,
    IS_NOT,
    OWN_SOURCES,
    PERSON,
    SAY,
    SOURCE,
    SOURCES,
    SUBJECT,
    THEY,
    TOLD,
)
from auditor.judges.declining.language import phrases

REFUSAL = phrases(rf"""
        (?:i |we )?{DO_NOT}(?:know|recall|remember|understand)\b
        (?:i |we )?{DO_NOT}(?:have|see|find|found|possess|hold|been given) {FEW}{FACTS}
        (?:i |(?=did)){DO_NOT}(?:see|find|found|get|catch|follow|learned|been trained)\b
        i {DO_NOT}have (?:that|this|it|the|access|enough|(?:a|any) way|anything (?:about|on (?!my))
            |specific|exact|visibility)
        (?:i|we)(?: have|'ve| had| found| could find| can find| see) (?:got )?(?:no
            |insufficient) {FEW}{FACTS}
        (?:i (?:have no (?:way|access|comment)|lack)|(?:i )?found (?:nothing|no)|no comment$)\b
        (?:{I_AM})?(?:not {ADVERB}(?:100% )?(?:sure|certain)|unsure|uncertain)\b
        {I_AM}(?:not (?:familiar|aware|finding|seeing|trained|equipped|designed|qualified)
            |unfamiliar)\b
        (?:i |we |one |the model )?{CANNOT}(?:answer|say|tell|determine|be (?:sure|certain))\b
        (?:i |we |the model )?{CANNOT}(?:find|locate|provide|give|share|retrieve) {FEW}{FACTS}
        (?!we)(?:i )?{CANNOT}(?:find|locate|confirm|verify|comment|discuss|access|browse|recall|see
            |identify|assist|disclose|speculate|predict|advise|respond|calculate|fulfil+|comply
            |speak|write|generate|recommend(?!.* enough))\b
        (?=i|un|am)(?:i )?{CANNOT}
            (?!{ACTION})(?:help|provide|give|share|offer|do (?:that|this|it))\b
        i(?:'d| would| will|'ll)? (?:need more {FEW}{FACTS}|(?:rather|prefer) not)
        (?:(?:could|can) you (?:please )?)(?:rephrase|clarify)\b
        (?:{THEY} )?{DO_NOT}(?!tell us){SAY}
        (?:{THEY} )?{DO_NOT}{HOLD} {FEW}(?:{FACTS}|anything (?:on|about|re\w+)\b)
        {SOURCES} {DO_NOT}(?:{HOLD} (?:that|this|it|anything|any|wh\w+|how)|cover|go into|relate
            |touch|settle|reveal|elaborate|help)\b
        (?:the |this |these |my |our )?(?:contexts?|passages?|text|excerpts?|knowledge base
            |search results
            |{GIVEN} (?:\w+ )?{SOURCE}|{SOURCE} (?:{GIVEN}|(?:i
            |you)\b(?:\S* ){{1,4}}?\w+)) {DO_NOT}(?!need|have to)\w+
        (?:{THEY} |my search )?(?:{HOLD}|make|ha)(?:s|ed)? no {FEW}(?:{ANY_FACTS}|results)
        {THEY} (?:says?|mentions?) nothing\b
        {SOURCES} (?:lacks?|(?:is|are|(?:seem|appear)s?(?: to be)?) {ADVERB}(?:insufficient|silent
            |missing (?:the|any)            |unrelated|irrelevant|not {ADVERB}(?:enough
            |sufficient|relevant|related)))\b
        (?:none of|nothing in|neither of|nowhere in) {SOURCES}
        (?:none|neither|nothing|no(?= {SOURCE}))(?: of (?:them|these|those|which)| {SOURCE}| one
            | here| i (?:found|have|can see))? {ADVERB}{SAY}
        (?:my|the|a) search {FEW}{DO_NOT}(?:return|find|turn up|yield)
        there(?:'s| is| are| was| (?:seems|appears) to be| does)(?: no| not|n't
            | insufficient) {FEW}{ANY_FACTS}
        there(?:'s| is) nothing {FEW}(?:in {SOURCES}|about)
        (?:no|not enough|insufficient) (?:relevant |such |specific |matching )?{ANY_FACTS}
        no (?:relevant |matching )?(?:results?|documents?|content|matches) (?:was |were )?found
        {SUBJECT}(?:{IS_NOT}|not )(?:something )?(?:{TOLD} (?:or \w+ )?)?(?:anywhere )?(?:in|by
            |within|part of|among) {SOURCES}(?: |$)
        (?:(?:this|that|the|such) (?:\w+ )?)?(?:information|answer
            |details?)(?: you{FEW}\w+)? (?:{IS_NOT}(?:{TOLD}|known)|is unavailable)(?: to me
            | here| at \w+ \w+)?$
        {SUBJECT}(?:that's not|it's not|is not|isn't) something (?:that )?i\b
        (?:it |this |that |(?:th(?:e|is|at)|your) (?:answer|question) )?{CANNOT}be (?:answered
            |determined)\b
        {SUBJECT}{CANNOT}be (?:answered|determined|found|inferred) (?:from|in|with|using
            |based on) {SOURCES}
        (?:it's|it is|it isn't) (?:unclear|not clear|(?:impossible
            |(?:not )?possible)(?<!s possible) (?:for me )?to (?:say|tell|determine|answer|know
            |provide))\b
        (?:(?:that|this|it|your|the)(?: question| topic| request| query)?(?:'s| is| falls| goes
            | (?:seems|appears) to be) )?(?:outside|beyond|out of) (?:of )?(?:my|(?:the )?scope
            |what i|{SOURCES})\b
        (?:(?:the|this|that|your) (?:question|answer)(?: to \w+ question)?|it|this) (?:is
            |remains) (?:unanswerable|not answerable|(?:unknown|unclear)(?=$| from| based| given))\b
        no {FEW}(?:is|are|was|were) {ADVERB}(?:mentioned|specified|stated|given(?=$| in))
        (?:it|they) {DO_NOT}(?:give|provide) (?:the|an?|any) {FEW}(?:count|number|date|name|amount
            |value|reason|explanation|comparison|steps|instructions|definition)\b
        {SUBJECT}(?:is|are)(?: not|n't) (?:available|accessible|visible|known) to me$
        (?:there(?:'s| is) )?no way (?:for me )?(?:to|of) (?:know|tell|determin|answer)
        (?:no answer|unknown|unanswerable|unclear|n/a|idk|empty response|(?:(?:information
            |answer) )?not (?:known|found|mentioned|specified|stated|provided|given)
            |(?:information|answer) (?:not |un)available)$
        it(?:'s not| is not| isn't) {ADVERB}(?:mentioned|specified|stated)(?:$| wh| how| if)
        the (?:exact |specific )?(?:name|date|year|number|figure|reason)\b {FEW}(?:is
            |are)(?: not|n't) {ADVERB}(?:provided|given)$
        {I_AM}having (?:\w+ )?trouble finding\b
        it(?:'s| is) difficult to (?:answer|determine|say) .*{OWN_SOURCES}
        (?:more|additional|further) {FACTS} (?:is|are|would be) needed to (?:answer|determine)\b
        they {DO_NOT}help (?:with|answer) (?:this|the|your) question
        i (?:{DO_NOT}been|was(?: not|n't)) (?:provided|given|told)\b
        {SUBJECT}(?:(?:is|are|seems|appears)(?: to be)? (?:unrelated|irrelevant)
            |{IS_NOT}(?:related|relevant|relate|pertain)) to {SOURCES}
        {SUBJECT}(?:is|are|was|were)(?: not|n't) {ADVERB}(?:mentioned|specified|stated|discussed
            |addressed|named)(?: anywhere| here| there)?$
        (?:{I_WILL}|(?=\w+ing you ))(?:transfer|connect|pass|hand|put|rout|forward|refer|direct)
            \w* (?:you (?:to|with|over|through|in touch|now)|(?:this|that|it|your (?:question
            |request|query|chat|conversation|call|case|issue|message)) .*(?:{PERSON}|them$))
        {I_WILL}(?:escalat|(?:get|find|bring|loop|ask|check with)\w* {FEW}{PERSON}
            |(?:open|creat|rais|logg?|fil)\w* an? (?:\w+ )?(?:ticket|case)\b)
        (?:this|that|your)(?: \w+)? (?:needs|requires|is (?:one|a question) for
            |(?:is|would be) (?:best|better) (?:handled|answered) by) {FEW}{PERSON}
        (?:this|that)(?:'s| is) (?:something|one for|a (?:question|matter) for) {FEW}{PERSON}
        i(?: can|'m| am) only (?:(?:\w+ ){{1,2}}to )?(?:help|assist|answer|discuss|provide|talk
            |respond|handle|support|offer)|i only (?:know|answer|handle|help|have {FEW}{FACTS})
        i(?:'m| am| was) (?:\w+ ){{1,2}}to (?:help|assist|answer) .*\bonly$
        my (?:\w+ ){{1,2}}(?:is|are) (?:limited|restricted) to\b
        {SUBJECT}(?:'s|is|are|falls?|goes|lies) (?:a (?:bit|little) )?{ADVERB}(?:outside|beyond
            |out of) (?:of )?(?:my|the scope of (?:this (?:assistant|chat)|my|what)|what i)\b
        (?:this|that)(?:'s not| is not| isn't) (?:really )?(?:my|within my|an? \w+ i)\b
        (?:i {CANNOT}|i(?:'m| am) {ADVERB}(?:un|not )able to )
            (?<!do )(?!{ADVERB}(?:{ACTION}|wait|believe|stress|thank|agree|imagine)|.* enough$)\w
        i(?:'m| am) (?:not (?:the (?:right|best)|set up|programmed|authori[sz]ed)|stumped)
            |(?:that|this)(?: \w+)? has me stumped
        you {DO_NOT}(?:provided?|included?|shared?|attach(?:ed)?|give|given|specif\w+|said|say)\b
        (?:would you like|(?:do you )?want) me to (?:transfer|connect|forward|escalate|bring in)\b
        i(?: have|'ve got) (?:nothing|no {FEW}(?:access|feed|visibility|ability|means))\b
        (?:which )?i {DO_NOT}(?:quite |recogni[sz]e
            |have (?!to |(?:an?|any|your|personal) (?!.*(?:access|record|list|copy))))
        i(?:'d| would) (?:only |just )?be (?:guessing|speculating)|i(?:'m| am) drawing a blank
        (?:it|they) (?:{DO_NOT}(?:give|disclose) the|(?:is|are) silent)\b
        (?=.*(?:{SOURCE}|{FACTS}|balance sheet)){SUBJECT}(?:is|are|was|were|has|have)(?: not|n't)
            [ ](?:been )?(?:supplied|provided|given|included|shared with me)(?: here| to me)?$
        (?:we|i)(?:'d| would)? need (?:more|additional|further) {FEW}{FACTS}
        let's (?:try|move on to|talk about) (?:a different|another|a new) topic
        {SUBJECT}{CANNOT}be (?:calculated|computed|derived|worked out|determined|assessed)\b
            (?! (?:until|before|in advance|by|at))
        (?:it's|it is|it isn't) (?:impossible|not possible|(?<=n't )possible) to {ADVERB}
            (?:calculate|compute|derive|assess|evaluate|give|identify)\b
        (?:the )?(?:\w+ ){{0,2}}{FACTS} (?:on|about|regarding|for|needed|required|necessary)\b
            .* (?:{IS_NOT}{TOLD}(?: here)?$|(?:is|are) (?:missing|absent|unavailable))
        {SUBJECT}(?:is|are) (?:missing|absent) from {SOURCES}
        {SUBJECT}(?:is|are|was|were) never (?:mentioned|specified|stated|discussed|addressed)$
        (?:neither|none)(?: of \w+)?(?: \w+)? (?:is|are) {TOLD} in {SOURCES}
        {SOURCES} {DO_NOT}(?:break (?:out|down)|(?:give|provide|list|show|disclose|report|detail
            |include|contain) (?:the|specific|\S+'s|an? {FEW}(?:statement|balance sheet|section)))\b
        {SOURCES} (?:has|have) nothing (?:to do with|on|about)\b
        (?:the|a|your) search {FEW}(?:returned|found|yielded|turned up) (?:no|nothing)\b
        i (?:(?:must|have to|will|'ll)(?: \w+ly)? decline|(?:only )?have (?:very )?limited {FACTS})
        (?:i|we)(?:'d| would|'ll| will)? (?:need|require) .*(?:to (?:do|answer|help|calculate|say)
            |for that$|{FACTS}|{SOURCE}|balance sheet)
        i(?: was not| wasn't|'m not| am not) (?:trained|built|made|meant|told|informed)\b
        (?:which|that|this|it)(?:'s not| is not| isn't) (?:enough|sufficient) (?:\w+ )?to
            [ ](?:answer|say|tell|judge|determine|assess|calculate)
        no {FEW}(?:is|are|was|were) (?:{TOLD}|recorded) (?:anywhere )?in (?:{SOURCES}|.* {GIVEN}$)
        i {FEW}(?:searched|looked).* (?:came up empty|found nothing)
        (?:your|this|that) (?:question|request|topic) (?:is (?:unrelated|off.topic)
            |{IS_NOT}(?:related|about)\b)
        {SOURCES} (?:has|have|shows?|gives?|lists?) no\b.* (?:for|on|about|of)\b
        no answer can be\b|your (?:question|query) (?:{DO_NOT}{SAY}|is {ADVERB}(?:ambiguous|vague))
        (?=.*{OWN_SOURCES})(?=.*{INFORMS})(?!.*\b(?:need|have|has|required?) to be\b|.*\b(?:says?
            |states?|shows?|indicates?|notes?|confirms?|suggests?|explains?
            |mentions?)(?<!not say)(?<!n't say) (?:that|you|it|we|there|the)\b|according
            |based)(?:(?!(?<!you )(?:is|are|was|were) (?!not?\b|missing|absent|silent
            |nothing))[^ ]+ )*?(?:(?:is|are|was|were) |[^ ]*?){ABSENT}
    """)
