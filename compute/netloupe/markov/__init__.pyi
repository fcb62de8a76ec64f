from .generator import Generator as Generator
from .generator import markov_generator as markov_generator
from .tables import TableNetwork as TableNetwork
from .tables import table_columns as table_columns
from .tables import table_network as table_network
