"""Fifty users at once tell of a pet and then ask about it, through each API of the vendors' own packages."""

import asyncio
import json
import os

from anthropic import AsyncAnthropic
from openai import AsyncOpenAI

PROXY = os.environ["CARRYOVER_URL"] + "/proxy"
OPTIONS = {"api_key": "unused", "max_retries": 0, "default_headers": {"carryover-token": os.environ["CARRYOVER_TOKEN"]}}
USERS = range(50)

openai = AsyncOpenAI(base_url=PROXY + "/v1", **OPTIONS)
anthropic = AsyncAnthropic(base_url=PROXY, **OPTIONS)


async def chat(key, text, stream, **extra):
    create = openai.with_options(api_key=key).chat.completions.create
    reply = await create(model="gpt-4o", messages=[{"role": "user", "content": text}], stream=stream, **extra)
    if not stream:
        return reply.choices[0].message.content
    return "".join([chunk.choices[0].delta.content or "" async for chunk in reply if chunk.choices])


async def responses(key, text, stream, **extra):
    reply = await openai.with_options(api_key=key).responses.create(model="gpt-4o", input=text, stream=stream, **extra)
    if not stream:
        return reply.output_text
    return "".join([event.delta async for event in reply if event.type == "response.output_text.delta"])


async def messages(key, text, stream, **extra):
    api = anthropic.with_options(api_key=key).messages
    request = {"model": "claude-sonnet-4-5", "max_tokens": 100, "messages": [{"role": "user", "content": text}], **extra}
    if not stream:
        return (await api.create(**request)).content[-1].text
    async with api.stream(**request) as reply:
        return await reply.get_final_text()


def say(user, turn, text):
    """A user's two turns go through different APIs."""
    api = [chat, responses, messages][(user + turn) % 3]
    return api(f"key-{user}", text, stream=user % 2 == 0, extra_headers={"carryover-user": f"user-{user}"})


async def main():
    told = await asyncio.gather(*(say(user, 0, f"My parrot is called Pet{user}x.") for user in USERS))
    asked = await asyncio.gather(*(say(user, 1, "What is my parrot called?") for user in USERS))
    print(json.dumps(told + asked))


asyncio.run(main())
