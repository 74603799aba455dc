"""Every small change to a module's source, and a seeded sample of them."""

import ast
import copy
import itertools
import random
from dataclasses import dataclass

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
# Opposites, since on floats `<` and `<=` are nearly always the same program.
OPPOSITES = [
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
]
COMPARISONS = dict(OPPOSITES) | {second: first for first, second in OPPOSITES}
FLIPS = {"conj", "conjugate", "transpose", "swapaxes"}
DELETABLE = (
    ast.Assign,
    ast.AugAssign,
    ast.Expr,
    ast.Return,
    ast.Raise,
    ast.Assert,
    ast.Break,
    ast.Continue,
)


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    start: int  # in bytes, as the AST counts
    end: int
    original: str
    mutated: str

    @property
    def key(self):
        return f"{self.path}:{self.line}:{self.start}-{self.end}: {self.mutated}"

    def apply(self, source):
        return source[: self.start] + self.mutated.encode() + source[self.end :]


def sample(sources, count, seed):
    """A uniform sample from ``{path: bytes}``. A smaller count gives part of a larger one's."""
    pool = [mutant for path, source in sources.items() for mutant in mutants(path, source)]
    random.Random(seed).shuffle(pool)
    return pool[:count]


def mutants(path, source):
    offsets = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    for node, in_function in _sites(ast.parse(source)):
        changes = [ast.unparse(change) for change in _changes(node)]
        if isinstance(node, ast.expr):
            changes = [f"({change})" for change in changes]
        if in_function and isinstance(node, DELETABLE):
            changes.append("pass")
        for change in changes:
            start = offsets[node.lineno - 1] + node.col_offset
            end = offsets[node.end_lineno - 1] + node.end_col_offset
            yield Mutant(path, node.lineno, start, end, ast.unparse(node), change)


def _sites(node, in_function=False):
    if _is_text(node):
        return
    yield node, in_function
    # A warning or an error may be deleted, but what it says is left alone.
    if isinstance(node, ast.Raise) or _calls(node, "warnings.warn"):
        return
    for child in [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node):
        yield from _sites(child, in_function or isinstance(node, ast.FunctionDef))


def _is_text(node):
    """Whether this is a string, the formatting of one, or code that only prints."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.Expr(value=inner) | ast.BinOp(left=inner):
            return _is_text(inner)
        case ast.If():
            return all(map(_is_text, node.body + node.orelse))
    return _calls(node, "print")


def _calls(node, name):
    return isinstance(node, ast.Call) and ast.unparse(node.func) == name


def _changes(node):
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            changed = copy.copy(node)
            changed.op = OPERATORS[type(op)]()
            yield changed
        case ast.Compare(ops=[first, *rest]):
            yield ast.Compare(node.left, [COMPARISONS[type(first)](), *rest], node.comparators)
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int()):
            yield ast.Constant(node.value + 1)
        case ast.Constant(value=float()):
            yield ast.Constant(node.value * 2 or 1.0)
        case ast.Attribute(attr="T", ctx=ast.Load()):
            yield node.value
        case ast.Call(func=ast.Attribute(attr=name, value=owner)) if name in FLIPS:
            yield node.args[0] if ast.unparse(owner) == "np" else owner
