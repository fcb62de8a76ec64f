from .reading import Project as Project
from .reading import open_project as open_project
from .writing import project_bytes as project_bytes
from .writing import save_project as save_project
