"""Project files: a study with its coordinates and view, to be reopened with the same numbers.

The format is in docs/project-format.md.
"""

from netloupe.project.reading import Project, open_project
from netloupe.project.writing import project_bytes, save_project

__all__ = ["Project", "open_project", "project_bytes", "save_project"]
