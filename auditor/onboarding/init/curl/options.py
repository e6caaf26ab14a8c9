"""Reads curl's options, and says which of them can't be honoured."""

import re
from collections.abc import Iterator

from auditor.errors import InputError

Option = tuple[str, str]
"""Its long name without the dashes, and its value if it takes one."""

DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
NOT_HONOURED = {
    "insecure": "certificates are always verified, so pass --ca-file for a private authority",
    "location": "redirects are not followed",
    "location-trusted": "redirects are not followed",
    "cookie-jar": "no cookies are kept",
    "retry": "the config's `retries` applies",
    "connect-timeout": "connecting gets 5 s",
    "http2": "requests use HTTP/1.1",
    "http3": "requests use HTTP/1.1",
}
"""The options that the request can do without, and why it must."""

_SHORT = {
    **{"X": "request", "H": "header", "d": "data", "F": "form", "G": "get", "u": "user"},
    **{"b": "cookie", "c": "cookie-jar", "A": "user-agent", "e": "referer", "m": "max-time"},
    **{"E": "cert", "x": "proxy", "U": "proxy-user", "k": "insecure", "L": "location"},
    **{"o": "output", "w": "write-out", "D": "dump-header"},
    **dict.fromkeys("sSviNfgOq#46", "silent"),
}
_WITH_VALUE = {
    *DATA,
    *("url", "url-query", "request", "header", "form", "form-string", "user", "oauth2-bearer"),
    *("cookie", "cookie-jar", "user-agent", "referer", "max-time", "connect-timeout", "cacert"),
    *("cert", "key", "proxy", "proxy-user", "output", "write-out", "dump-header", "retry"),
    *("retry-delay", "retry-max-time", "max-redirs", "trace", "trace-ascii", "stderr"),
}
_SWITCHES = {
    *NOT_HONOURED,
    *("get", "basic", "compressed", "silent", "show-error", "verbose", "include", "show-headers"),
    *("no-buffer", "fail", "fail-with-body", "globoff", "progress-bar", "no-progress-meter"),
    *("http1.1", "ipv4", "ipv6", "tlsv1.2", "path-as-is", "retry-all-errors", "disable"),
}
_NO_SIGNING = "Put a proxy that signs in before the service, or use a target of `type: python`."
_REMEDIES = {
    **dict.fromkeys(("--aws-sigv4", "--digest", "--ntlm", "--negotiate", "--anyauth"), _NO_SIGNING),
    **dict.fromkeys(("--resolve", "--connect-to", "--unix-socket"), "Give a URL that reaches it."),
    **dict.fromkeys(("-n", "--netrc"), "Give the credential with -u or -H."),
    **dict.fromkeys(("-K", "--config"), "Write its options out."),
    **dict.fromkeys(("-T", "--upload-file"), "Give the body with --data-binary @FILE."),
}


def options_in(words: list[str]) -> Iterator[Option]:
    """Yield each option in order, and a word that is none as a `url`."""
    rest = words[::-1]
    while rest:
        word = rest.pop()
        if not word.startswith("-") or word == "-":
            yield "url", word
            continue
        if word.startswith("--"):
            flag, equals, attached = word.partition("=")
            name = flag[2:]
            rest += [attached] * (bool(equals) and name in _WITH_VALUE)
        else:
            flag, name = word[:2], _SHORT.get(word[1], "")
            rest += [word[2:] if name in _WITH_VALUE else f"-{word[2:]}"] * (len(word) > 2)
        if name in _WITH_VALUE:
            if not rest:
                raise InputError(f"curl's {flag} lacks its value. Paste all of the command.")
            yield name, rest.pop()
        elif name in _SWITCHES:
            yield name, ""
        else:
            named = flag if re.fullmatch(r"-.|--[a-z][a-z.-]{1,30}\d?", flag) else "unknown option"
            remedy = _REMEDIES.get(flag, "Remove it, if the service can do without.")
            raise InputError(f"curl's {named} can't be honoured. {remedy}")
