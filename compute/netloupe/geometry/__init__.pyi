from .generator import draw_network as draw_network
from .generator import generate_s1 as generate_s1
from .model import Embedding as Embedding
from .model import FitOptions as FitOptions
from .pairs import expected_degrees as expected_degrees
