"""Differential testing of the backend. docs/difftest.md is the manual."""
