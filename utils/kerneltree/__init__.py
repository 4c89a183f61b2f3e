"""Compares our compiler with stock on the BPF programs of Linux 6.12."""
