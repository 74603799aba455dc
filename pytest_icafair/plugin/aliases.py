"""pytest's import modes give one test file several names. A baseline must find it under each."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType


def module_aliases(module: ModuleType | None, root: Path) -> list[str]:
    """The name that a test file has now, and then the other names that it can have."""
    if module is None or module.__file__ is None:
        return []
    file = Path(module.__file__).with_suffix("")
    names = [module.__name__]
    if file.is_relative_to(root):
        names.append(".".join(file.relative_to(root).parts))  # with --import-mode=importlib
    top = file.parent
    while (top / "__init__.py").exists() and top != top.parent:
        top = top.parent
    from_package = file.relative_to(top)  # with the default import mode
    # From the root folder, the same name may lead to another file.
    if not (root / from_package).with_suffix(".py").exists():
        names.append(".".join(from_package.parts))
    return list(dict.fromkeys(names))


def separator_aliases(separator: str, modules: Sequence[str]) -> list[str]:
    """The other names of a separator that is defined in the test file."""
    if not modules or not separator.startswith(f"{modules[0]}:"):
        return []
    return [module + separator.removeprefix(modules[0]) for module in modules[1:]]
