"""Uses the pages that browser.sh has made, with mouse and keyboard."""
import glob
import os
import re
import subprocess
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "support"))
from browser import Browser, check

TIME = r"[\d.]+ [mun]?s\b"
LOOKUP = "$('[data-view=lookup] input')"


def within(name):
    return f"[data-table={name}]"


def rows_of(selector):
    """Each row as a dictionary by heading."""
    return browser.value(f"""$$('{selector} tbody tr').map(
        row => Object.fromEntries([...row.cells].map(cell => [cell.dataset.heading, cell.textContent])))""")


def with_text(selector, text):
    return f"$$('{selector}').find(each => each.textContent.startsWith('{text}'))"


def panel_rows(title):
    browser.value(f"$('#found')?.removeAttribute('id'), {with_text('.panel h3', title)}.parentElement.id = 'found'")
    return rows_of("#found")


def headline_faults():
    """The figures and names of a headline that are not in the table that should have them."""
    headline = browser.text("h1")
    wanted = []
    if found := re.search(rf"(?:a sum of|others waiting) ({TIME})(?: for \w+)?(?:, ({TIME}) of that)? in (\w+)", headline):
        rank = re.search(r"rank (\d+)", headline)[1]
        wanted += [("ranks", {"rank": rank, "others waited": found[1]}),
                   ("blame", {"late rank": rank, "others waited": found[2] or found[1], "call": found[3]})]
    if found := re.search(rf"spends ({TIME}) more than the others in (\S+?),? ", headline):
        wanted += [("code", {"longer by": found[1], "where": found[2]})]
    if found := re.search(r"rank (\d+) was ended by (\w+)", headline):
        wanted += [("ends", {"rank": found[1], "ended by": found[2]})]
    wanted += [("ends", {"rank": rank, "inside": call}) for rank, call in re.findall(r"rank (\d+) waits in (\w+)", headline)]
    wanted += [("winners", {"times as fast": ratio, "collective": name, "size": size})
               for ratio, name, size in re.findall(r"up to ([\d.]+) times as fast, in (\w+) of (\d+ \w+)", headline)]
    wanted += [("suspects", {"host": host}) for host in re.findall(r"(?:: |, |between )(host\d)", headline)]
    if found := re.search(r"slower than A in (\d+) of", headline):
        wanted += [("results", {"B is": "slower"})] * int(found[1])
    if found := re.search(rf"({TIME}) against ({TIME})", headline):
        wanted += [("runs", {"run": "B", "run time": found[1]}), ("runs", {"run": "A", "run time": found[2]})]
    if found := re.search(r"to (\d+) ranks the run is ([\d.]+) times as fast", headline):
        wanted += [("runs", {"ranks": found[1], "speed-up": found[2]})]
    return len(wanted), [each for each in wanted if not any(each[1].items() <= row.items() for row in rows_of(within(each[0])))]


# The elements that reach past the window's edge, or whose text is drawn under 11 px high.
UNREADABLE = """$$('td, th, h1, h2, p, button, input, canvas, svg text, .map span').filter(each => {
    const box = each.getBoundingClientRect();
    return box.width > 0 && (box.right > innerWidth || box.left < 0 || (each.textContent && Math.max(box.height, each.hasAttribute('transform') * box.width) < 11));
}).map(each => each.outerHTML.slice(0, 80)).concat(document.documentElement.scrollWidth > innerWidth ? ['it scrolls sideways'] : [])"""

# Of each kind of text against the page, as WCAG defines it.
LEAST_CONTRAST = """(() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => ((part / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
    const paper = light(getComputedStyle(document.body).backgroundColor);
    return [paper, Math.min(...$$('h1, td, th, a, .note, svg text, .map span').map(each => {
        const ink = light(getComputedStyle(each)[each.matches('text') ? 'fill' : 'color']);
        return Math.max(ink / paper, paper / ink);
    }))];
})()"""


def report(faults, what):
    for fault in faults:
        print("#", str(fault)[:300])
    check(not faults, what)


def check_every_page():
    faults = {kind: [] for kind in ("console", "headline", "headings", "units", "narrow", "dark")}
    titles, figures = {}, 0
    for page in sorted(glob.glob("*.html")):
        browser.open(page)
        titles[page] = browser.value("document.title")
        count, wrong = headline_faults()
        figures += count
        found = {"headline": wrong, "units": re.findall(".{9}[\u00b5\u03bc]s", browser.value("document.body.innerText")),
                 "headings": browser.value("""$$('thead tr').map(row => [...row.cells].map(cell => cell.textContent))
                                              .filter(all => new Set(all).size < all.length)"""),
                 "console": browser.problems() + browser.heard("Network.requestWillBeSent")[1:]}
        # The second is a window of 1280 px at 200%.
        found["narrow"] = []
        for width, scale in ((390, 1), (640, 2)):
            browser.resize(width, scale, "dark")
            found["narrow"] += browser.value(UNREADABLE)[:3]
        paper, contrast = browser.value(LEAST_CONTRAST)
        found["dark"] = [] if paper < 0.1 and contrast >= 4.5 else [contrast]
        for kind, each in found.items():
            faults[kind] += [(page, fault) for fault in each]
    report(faults["console"], "every page loads with nothing on the console, and fetches nothing")
    report(faults["headline"] + [figures] * (figures < 25), "every headline agrees with its tables")
    report(faults["headings"], "no table has a heading twice")
    report(faults["units"], "microseconds have one spelling")
    report(faults["narrow"], "at 390 px and at 200%, all is on the screen and no text is tiny")
    report(faults["dark"], "dark mode is dark, with enough contrast")
    check(len({titles[name + ".html"] for name in ("profile", "history", "bench", "two", "health", "tune", "stuck")}) == 7,
          "tabs have titles of their own")


def check_large_job():
    browser.open("large.html")
    check(os.path.getsize("large.html") < 10e6, "the page of 4,096 ranks is under 10 MB")
    check(re.search(r"rank 1234 is slow.*solver.c:212.* in solver\+0x1300", browser.text("h1")), "it names the cause and its code")
    began = re.search(r"worst from ([\d.]+) s to ([\d.]+) s", browser.text("article > p"))
    check(began and 58 < float(began[1]) < 64 and float(began[2]) > 96, "it says when the trouble began")
    red = browser.value("""(map => [0.5, 0.63].map(across => map.getContext('2d').getImageData(across * map.width, 9, 1, 1).data)
                           .map(([red, , blue]) => red > blue))($$('.map canvas').at(-1))""")
    check(red == [False, True], "  and the map shows it")
    browser.type(LOOKUP, " 3,000")
    check(panel_rows("Rank 3000, on node46")[0]["waiting"] == "24.0 s", "rank 3000 can be looked up, with its host and figures")
    check(panel_rows("Waited directly for")[0]["rank"] == "1234" and panel_rows("What it did most")[0]["caused by rank"] == "1234",
          "  and whom it waited for")
    browser.click(with_text(".panel button", "Show all 26"))
    neighbours = {str(3000 + x + 16 * y + 256 * z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1)} - {"3000"}
    check({row["rank"] for row in panel_rows("Sent to")} == neighbours, "  and all its peers")
    browser.click(with_text(".panel a", "node46"))
    check([row["rank"] for row in panel_rows("The ranks on node46")] == [str(rank) for rank in range(2944, 3008)], "  and its host's ranks")
    browser.click("$$('.map canvas').at(-1)", across=0.63, down=0.25)
    read = re.match(r"Rank (\d+) on node\d+, at 6[23]\.\d s: waiting", browser.text("[data-view=map] .readout"))
    check(read and abs(int(read[1]) - 1024) < 24 and f"Rank {read[1]}," in browser.text(".panel h3"), "a click on the map looks a rank up")
    for _ in range(5):
        browser.click(with_text("button", "Zoom in: ranks"))
    check(f"rank {int(read[1]) + 1}\n" in browser.text(".side span"), "  and it zooms down to single ranks")
    browser.click(with_text("label", " Group by host"))
    check(re.fullmatch(r"(node1[56]\n?){8}", browser.text(".side span")), "  and groups them by host")
    check(len(rows_of(within("hosts"))) == 16 and rows_of(within("hosts"))[0]["host"] == "node19", "the hosts have a table")


def check_tables():
    ranks = within("ranks")
    browser.click(with_text(ranks + " button", "Show all 4096"))
    browser.value(f"""new Promise(done => (function look() {{ document.querySelectorAll('{ranks} tbody tr').length > 4000 ? done() : setTimeout(look) }})())""")
    check(len({row["rank"] for row in rows_of(ranks)}) == 4096, "a table expands to all its rows")
    browser.value(f"$$('{ranks} tbody tr')[200].scrollIntoView({{block: 'center'}})")
    browser.settle()
    check(browser.value(f"document.elementFromPoint(60, 8).closest('{ranks} thead') !== null"), "  and its headings stay in sight")
    browser.type(f"$('{ranks} input')", "NODE46 24.0")
    check({row["rank"] for row in rows_of(ranks)} == {str(rank) for rank in range(2944, 3008) if rank % 7 == 4}, "it filters")
    browser.type(f"$('{ranks} input')", "node19")
    orders = []
    for _ in range(2):
        browser.click(with_text(ranks + " th button", "waiting"))
        orders.append([float(row["waiting"].split()[0]) for row in rows_of(ranks)])
    check(orders[0] == sorted(orders[1], reverse=True) and orders[1] == sorted(orders[1]) and orders[1][0] == 0, "it sorts both ways")
    browser.open("large.html#rank=77")
    check("Rank 77, on node1" in browser.text(".panel h3"), "an address can name a rank")

    browser.open("numbers.html")
    printed = [re.split(r"  +", line.strip())[:5] for line in open("numbers.txt") if line.startswith("call") and line[4].isdigit()]
    shown = [[row[heading] for heading in ("call", "count", "time", "waiting", "bytes")] for row in rows_of(within("calls"))]
    report([pair for pair in zip(printed, shown) if pair[0] != pair[1]] + [len(shown)] * (len(shown) != 400 or len(printed) != 400),
           "numbers read as they do in a terminal")


def check_keyboard():
    browser.open("history.html")
    reached = set()
    for _ in range(browser.value("$$('a, button, input, [tabindex]').length") + 1):
        browser.press("Tab")
        reached.add(browser.value("document.activeElement.matches('.map') ? 'map' : document.activeElement.localName"))
        if browser.value("document.activeElement.matches('.map')"):
            browser.press("ArrowDown")
    check({"a", "button", "input", "map"} <= reached and "Rank 1 on" in browser.text("[data-view=map] .readout"),
          "the keyboard reaches links, buttons, fields and the map, and moves in that")
    browser.value(with_text(within("ranks") + " th button", "outside MPI") + ".focus()")
    browser.press("Enter")
    check(rows_of(within("ranks"))[0]["rank"] == "1", "  and sorts")


def check_other_profiles():
    browser.open("uneven.html")
    check("113 ms, 104 ms of that in MPI_Allreduce" in browser.text("h1") and "each" not in browser.text("h1"),
          "a headline tells the whole from the site's part, and gives no mean")
    colours = "$$('[aria-label=\"Who waited for whom\"] rect[opacity]').map(cell => cell.getAttribute('fill'))"
    loud = browser.value(colours)
    browser.open("quiet.html")
    check(loud.count("var(--state2)") == 1 and browser.value(colours) == ["var(--state0)"] * 2, "microseconds of noise are grey")
    browser.open("killed.html")
    check(rows_of(within("places"))[0]["ranks"] == "150" and rows_of(within("ends"))[0]["rank"] == "150" and
          "Rank 150" in browser.text(".panel h3"), "of 200 ranks, the one that aborted comes first")
    browser.open("stuck.html")
    check(re.search(r"Rank 0 is in MPI_.*waits for.*\nRank 1 is in.*\nThat closes the cycle at rank 0", browser.text("[data-view=chain] li")),
          "a stuck job's page follows who waits for whom")
    browser.open("awkward.html")
    name = '</script></title><!--<script>window.planted=1</script><img src=x>"&amp;'
    browser.click("$('.panel a[href^=\"#host\"]')")
    check(browser.value("window.planted === undefined && $$('img').length === 0 && $$('article').length === 2") and
          all(name in browser.text(place) for place in ("title", "h1", within("regions"), ".panel h3")) and
          "</script><img src=x>" in browser.text("figure .keys"), "users' text stays text, in the script's data too")


def check_benches():
    browser.open("two.html")
    check(re.search(r"^MPI 3 \(b3.json\) has the lowest median in 4 of 7 rows, clearly so in 4, and is up to 3.00 .*MPI 1 .* 3 of 7", browser.text("h1")),
          "a bench page says who wins where, and by how much")
    tips = browser.text("figure:first-child .curve title").split("\n")
    check(tips[:3] == ["8 B", "MPI 1 (b1.json), 2 ranks: " + tips[1].split(": ")[1], "MPI 3 (b3.json), 2 ranks: " + tips[2].split(": ")[1]] and
          tips[1].split(": ")[1].startswith(rows_of(within("results"))[0]["median"]), "a tooltip names each library beside its value")
    browser.value("$$('.plot')[1].focus()")
    browser.press("ArrowRight")
    check("8 B\nMPI 3 (b3.json), 2 ranks: 3.00x" in browser.text(".readout"), "ratios stand beside the curves, and the keyboard reads them")
    browser.open("eight.html", scheme="dark")
    styles = browser.value("""[...$('.plot').querySelectorAll('.curve polyline')].map(
                                  line => getComputedStyle(line).stroke + getComputedStyle(line).strokeDasharray)""")
    check(len(set(styles)) == 8, "eight curves look different")
    check(browser.value("$$('figure').every(figure => figure.querySelectorAll('.keys span').length === figure.querySelectorAll('.plot .curve').length)"),
          "each chart has its legend")
    browser.save("eight.pdf", "Page.printToPDF", printBackground=False)
    printed = subprocess.run(["pdftotext", "eight.pdf", "-"], capture_output=True, text=True).stdout
    check(printed.count("MPI 8 (b8.json), 2 ranks") == 6 and "Show all" not in printed and "of 56 rows" in printed,
          "  in print too, which leaves out the controls")
    for page, title in (("health", "Latency"), ("tune", "allreduce"), ("compare", "allreduce: B over A"),
                        ("edit", "Where the time went"), ("scaling", "Speed-up, by the number of ranks")):
        browser.open(page + ".html")
        check(title in browser.text("figure:has(.plot svg, .bar i) h3").split("\n"), f"the page of {page} has its charts")


with Browser() as browser:
    check_every_page()
    check_large_job()
    check_tables()
    check_keyboard()
    check_other_profiles()
    check_benches()
