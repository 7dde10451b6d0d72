#!/usr/bin/env python3
"""Read or set a property of a running game, through the inspector's JSON API.

usage: tune.py URL OBJECT PROPERTY [VALUE]

URL is the one that the game or "levelio edit" printed.
"""

import json
import sys
import urllib.error
import urllib.request

# A proxy must not see the token, which is part of the URL.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Refused(Exception):
    """The inspector's reason for not doing something."""


def call(url, verb, **fields):
    request = urllib.request.Request(
        f"{url.rstrip('/')}/api/{verb}",
        data=json.dumps(fields).encode(),
        headers={"Content-Type": "application/json"},
    )
    try:
        with opener.open(request, timeout=60) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise Refused(json.load(error)["error"]) from None


def tune(url, address, name, value=None):
    found = call(url, "find", address=address)["objects"]

    def show():
        for obj in found:
            prop = call(url, "get", object=obj["id"], property=name)
            print(f"{obj['path']}.{name} = {prop['value']!r} ({prop['layer']})")

    show()
    if value is not None:
        call(url, "set", object=[obj["id"] for obj in found], property=name, value=value)
        show()


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    try:
        tune(*sys.argv[1:])
    except (Refused, OSError, ValueError) as error:
        sys.exit(f"tune.py: {error}")
