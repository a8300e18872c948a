"""A model on loopback that fails before it answers."""

import asyncio
import time
from collections import defaultdict

from aiohttp import web

from bioreward._verifiers.scripted import chat_endpoint, chat_response

DROP = "drop the connection"


class FlakyModel:
    """Meets each prompt's first requests with `faults`, and later ones with `script`."""

    def __init__(self, script, *faults, headers=dict, delay=0):
        self.script, self.faults, self.headers, self.delay = script, faults, headers, delay
        self.asked = defaultdict(list)
        self.answered = []
        self.requests = []
        self.in_flight = self.most_in_flight = 0

    def serving(self):
        return chat_endpoint(self._complete)

    async def _complete(self, request):
        body = await request.json()
        prompt = body["messages"][-1]["content"]
        self.requests.append((body, dict(request.headers)))
        self.asked[prompt].append(time.monotonic())
        if (attempt := len(self.asked[prompt])) <= len(self.faults):
            if (fault := self.faults[attempt - 1]) == DROP:
                request.transport.close()
                return web.Response()
            error = {"error": {"message": f"failing with {fault}"}}
            return web.json_response(error, status=fault, headers=self.headers())
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(self.delay)
        self.in_flight -= 1
        self.answered.append(prompt)
        return chat_response(body["model"], self.script(body["model"], prompt))
