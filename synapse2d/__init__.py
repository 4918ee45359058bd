"""Synapse City: every agent of the IMD swarm, living on a glowing neuron map."""

__version__ = "0.2.0"
