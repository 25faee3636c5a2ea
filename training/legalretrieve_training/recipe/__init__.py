"""The recipe that makes a model folder from judgments and a few labelled sets."""
