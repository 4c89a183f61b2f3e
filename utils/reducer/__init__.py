"""The driver of bpf-reduce. docs/reducing.md describes it."""
