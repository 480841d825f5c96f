"""How long Chromium takes to open a profile's page and to answer clicks, each until it has drawn again. The median of five."""
import os
import statistics
import sys
import time

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "support"))
from browser import Browser

page = sys.argv[1]
with Browser() as browser:
    actions = {
        "open": lambda: browser.open(page),
        "look a rank up": lambda: browser.type("$('[data-view=lookup] input')", "1000"),
        "click the map": lambda: browser.click("$$('.map canvas').at(-1)"),
        "show all ranks": lambda: browser.click("$('[data-table=ranks] .controls button')"),
        "sort them": lambda: browser.click("$$('[data-table=ranks] th button').at(-2)"),
    }
    times_s = {name: [] for name in actions}
    for _ in range(5):
        for name, action in actions.items():
            start_s = time.monotonic()
            action()
            times_s[name].append(time.monotonic() - start_s)
print(f"  its page has {os.path.getsize(page) / 1e6:.1f} MB; in Chromium:",
      ", ".join(f"{name} {statistics.median(each) * 1e3:.0f} ms" for name, each in times_s.items()))
