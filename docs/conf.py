"""The configuration of the site. CONTRIBUTING.md has the command that builds it."""

from importlib.metadata import version as installed_version

project = "pytest-icafair"
release = installed_version(project)

extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc"]

# A link to a heading then works both on the site and in the repository.
myst_heading_anchors = 3

autodoc_typehints = "none"
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"
add_module_names = False

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_copy_source = False
