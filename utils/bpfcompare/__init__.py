"""Compares two builds of the same BPF programs in real kernels."""
