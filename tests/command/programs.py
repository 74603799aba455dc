"""Small programs to test the plumbing with."""

import sys

from pytest_icafair.plugin.rerun import quoted

# Without site, it starts in a few milliseconds.
PYTHON = quoted([sys.executable, "-S"])

# It does what its third word says, and answers with the inverse of KNOWN's mixing.
TOY = r"""
import os, sys, time

def note(name, text):
    with open(name, "a") as stream:
        print(text, file=stream)

def child():
    if (pid := os.fork()) == 0:
        time.sleep(600)
        os._exit(0)
    note("children", pid)

def work(given, answer, action="answer", *rest):
    note("calls", repr([os.getpid(), given, action, *rest]))
    if action in ("hang", "orphan"):
        child()
    if action == "hang":
        time.sleep(600)
    if action == "chatter":
        sys.stdout.buffer.write(b"done\n1 2\n\xff" * 100_000 + os.fsencode(answer))
        sys.stdout.flush()
    if action == "crash":
        print("step\n" * 10_000 + "Error: singular", "halted", sep="\n", file=sys.stderr)
        sys.exit(3)
    if action == "kill":
        os.kill(os.getpid(), 9)
    if action == "quit":
        sys.exit()
    if action != "forget":
        with open(answer, "w") as stream:
            stream.write("1 0\n0 1" if action == "wrong" else "2 -1\n1 -2")

if sys.argv[1:]:
    work(*sys.argv[1:])
else:
    for line in sys.stdin:
        *job, done = line.rstrip("\n").split("\t")
        work(*job)
        open(done, "w").close()
    note("ended", "tidily")
"""
TOY_LINE = f"{PYTHON} toy.py {{input}} {{output}}"
KNOWN = """
[[scenario]]
name = "known"
mixing = [[2, -1], [1, -2]]
sigma = 0.01
n_samples = 1000
fraction = 0.5
"""

# A real method, behind the persistent loop.
JADE = r"""
import sys
import numpy as np
from pytest_icafair.reference import jade

for line in sys.stdin:
    given, answer, done = line.rstrip("\n").split("\t")
    X = np.loadtxt(given, delimiter=",").T
    np.savetxt(answer, jade(X))
    open(done, "w").close()
"""
JADE_LINE = f"{quoted([sys.executable])} jade.py {{input}} {{output}}"


def calls(user):
    """For each call of the toy: its process, its input's path, and its further words."""
    path = user.path / "calls"
    return [eval(line) for line in path.read_text().splitlines()] if path.exists() else []
