"""Three processes on a network: Ising spins, an SIS epidemic and Kuramoto oscillators."""
