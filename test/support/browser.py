"""Drives Debian's Chromium through its DevTools pipe, with the standard library alone. It opens no port."""
import base64
import fcntl
import json
import os
import subprocess


def check(holds, what):
    """Prints a line for `adopt` in tap.sh."""
    print("pass" if holds else "fail", what, flush=True)


class Browser:
    def __init__(self, *options):
        commands, self.commands = os.pipe()
        answers_in, answers = os.pipe()

        def give_pipes():
            above = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (commands, answers)]
            os.dup2(above[0], 3)
            os.dup2(above[1], 4)

        self.process = subprocess.Popen(
            ["chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + os.path.abspath("browser"),
             *(["--no-sandbox"] if os.getuid() == 0 else []), *options],
            preexec_fn=give_pipes, close_fds=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)
        self.answers, self.unread, self.count, self.session, self.events = answers_in, b"", 0, None, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(domain + ".enable")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.session = None
        self.call("Browser.close")
        self.process.wait()

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.answers, 1 << 20)
            if not more:
                raise EOFError("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **parameters):
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **({"sessionId": self.session} if self.session else {})}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            pass
        return answer["result"]

    def heard(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def problems(self):
        """All that the console has shown since the page was opened."""
        return self.heard("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def resize(self, width, scale, scheme):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=scale, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.settle()
        self.settle()

    def open(self, page, width=1280, scheme="light"):
        for url in ("about:blank", page if "://" in page else "file://" + os.path.abspath(page)):
            if url != "about:blank":
                self.resize(width, 1, scheme)
            self.events = []
            self.call("Page.navigate", url=url)
            while not self.heard("Page.loadEventFired"):
                self.receive()
        self.settle()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True, includeCommandLineAPI=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['exceptionDetails']}")
        return answer["result"].get("value")

    def settle(self):
        """Returns once the page has been drawn again."""
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def text(self, selector):
        return self.value(f"$$({json.dumps(selector)}).map(each => each.textContent).join('\\n')")

    def click(self, element, across=0.5, down=0.5):
        """With the mouse, on the element that an expression gives."""
        box = self.value(f"(each => (each.scrollIntoView({{block: 'center'}}), each.getBoundingClientRect().toJSON()))({element})")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + across * box["width"], y=box["y"] + down * box["height"])
        self.settle()

    def type(self, element, text):
        self.value(f"(each => (each.focus(), each.select()))({element})")
        self.call("Input.insertText", text=text)
        self.settle()

    def press(self, key):
        code = {"Tab": 9, "Enter": 13, "ArrowRight": 39, "ArrowDown": 40}[key]
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text="\r" if key == "Enter" else "")
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def save(self, path, method, **parameters):
        with open(path, "wb") as file:
            file.write(base64.b64decode(self.call(method, **parameters)["data"]))
