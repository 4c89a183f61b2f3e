"""Measures how well bpf-verify agrees with real kernels."""
