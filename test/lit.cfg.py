"""Configures lit. docs/testing.md lists what a test can use."""

import os
import shlex
import sys

import lit.formats

# lit defines these before it runs this file.
config, lit_config = globals()["config"], globals()["lit_config"]

config.name = "llvm-bpf"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".cpp", ".s", ".mir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.bpf_source_dir, "test")
config.test_exec_root = os.path.join(config.bpf_build_dir, "test")

utils = os.path.join(config.bpf_source_dir, "utils")
tools = os.path.join(config.bpf_build_dir, "bin")
config.environment["PATH"] = os.pathsep.join(
    [tools, utils, config.llvm_tools_dir, os.environ["PATH"], "/usr/sbin"])
config.environment["PYTHONPATH"] = utils
for name in "HOME", "XDG_CACHE_HOME", "BPF_CACHE_DIR":
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["BPF_KERNELS"] = os.environ.get("BPF_KERNELS", "all")

# <linux/bpf.h> needs <asm/types.h>, which is outside the BPF target's path.
for name in "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH":
    config.environment[name] = os.path.join("/usr/include", config.multiarch)


def command(name):
    """Matches the name as a word of its own, not as part of a path."""
    return rf"(?<![^\s(|;&]){name}(?=\s|$)"


config.substitutions += [
    ("%bpf-cc", "clang --target=bpf -O2 -g -c -o -"),
    (command("llc"), "llc -verify-machineinstrs"),
    (command("clang") + r"(?!\s+-cc1)",
     "clang --start-no-unused-arguments -mllvm -verify-machineinstrs"
     " --end-no-unused-arguments"),
    ("%stock-", shlex.quote(config.llvm_tools_dir) + "/"),
    ("%lay-out-frame",
     "prologepilog" if config.llvm_version == "22" else "prolog-epilog"),
    ("%cmake", shlex.quote(config.cmake)),
    ("%cpack", shlex.quote(config.cpack)),
    ("%cxx", shlex.quote(config.cxx)),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(config.bpf_source_dir)),
    ("%build", shlex.quote(config.bpf_build_dir)),
]

# lit pastes its own paths into commands as they are. Quote those that are not
# in quotes already, which is when the rest of the line has whole strings only.
if " " in config.test_source_root + config.test_exec_root:
    unquoted = r"""(?=(?:[^"']|"[^"]*"|'[^']*')*$)"""
    config.substitutions += [(path + unquoted, f"'{path}'")
                             for path in ("%s", "%S", "%t")]

# Debian's packaging tools understand only Debian's LLVM.
if config.llvm_tools_dir.startswith("/usr/lib/llvm-"):
    config.available_features.add("debian-llvm")

if config.has_assertions:
    config.available_features.add("asserts")

# The newest kernel's source is a large download.
if "tree" in lit_config.params:
    config.available_features.add("kernel-tree")

config.available_features.add(f"llvm-{config.llvm_version}")

# These need tools that utils/check-languages installs.
if clients := lit_config.params.get("clients"):
    config.environment["PATH"] += os.pathsep + os.path.join(clients, "bin")
    config.substitutions.append(("%clients", shlex.quote(clients)))
else:
    config.excludes.append("languages")
