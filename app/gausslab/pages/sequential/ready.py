"""Ready settings: gains that each show one way to succeed or fail."""

_BASE = {
    "gain": 1,
    "power": 1,
    "offset": 0,
    "jump": 0,
    "scaling": "natural",
    "start": None,
    "start_variance": None,
}
READY = {
    "Good without tuning": _BASE | {"power": 0.7},
    "Exactly the running mean": _BASE,
    "Valid but slow": _BASE | {"gain": 0.15},
    "Stalls": _BASE | {"gain": 0.3, "power": 2},
    "Never settles": _BASE | {"gain": 0.3, "power": 0},
    "Diverges": _BASE | {"gain": 2.015, "power": 0},
    "Follows a jump": _BASE | {"gain": 0.05, "power": 0, "jump": 3},
}
