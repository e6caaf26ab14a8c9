"""A service that asks a model each question in its arguments. It has no code for telemetry."""

import sys

from openai import OpenAI


def ask(question):
    rules = {"role": "system", "content": "You answer for a bicycle shop."}
    messages = [rules, {"role": "user", "content": question}]
    return OpenAI().chat.completions.create(model="fake-1", messages=messages)


if __name__ == "__main__":
    for each in sys.argv[1:]:
        ask(each)
