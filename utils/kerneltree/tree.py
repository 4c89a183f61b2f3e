"""A Linux tree from Debian's packages, and the parts of its selftests that
do not depend on the compiler under test. Each is made when first needed."""

import functools
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bpfkernel.apt import suite
from bpfkernel.debian import NEWEST, Kernel, debian_kernel, origin
from bpfkernel.host import Error, cache_directory, cached, note, run, tail
from bpfkernel.system import System, agent_system

from .foreign import unpack_module_tools

TREES = ("6.12", NEWEST)

STOCK_BIN = Path("/usr/lib/llvm-22/bin")

# They own kfuncs, types or devices that programs and tests refer to.
MODULES = ["nf_conntrack", "nf_nat", "nf_flow_table", "xfrm_interface", "fou",
           "tcp_dctcp", "tcp_bbr", "tun", "loop", "vsock_loopback"]


class Tree:
    def __init__(self, name: str = TREES[0]) -> None:
        self.name = name
        self.home = cache_directory() / f"linux-{name}"
        if re.search(r"[\s:#$%,'\"]", str(self.home)):
            raise Error(f"the kernel's Makefiles cannot work in {self.home}; "
                        "set BPF_CACHE_DIR to a path without spaces or "
                        "punctuation")
        self.root = self.home / "root"
        self.kernel = Kernel(self.root)
        if subprocess.call([Path(__file__).parents[1] / "install-packages",
                            "build", "kernel", "kernel-tree"]):
            raise Error("packages are missing")
        cached(self.root, self._unpack)
        self.source = self.root / f"usr/src/linux-source-{self.kernel.number}"
        self.selftests = self.source / "tools/testing/selftests/bpf"
        self.include = self.selftests / "tools/include"
        self.bpftool = self.selftests / "tools/sbin/bpftool"
        cached(self.home / "libbpf", self._build_libbpf)

    @property
    def headers(self) -> Path:
        """Its file vmlinux holds the kernel's BTF."""
        return self.root / f"usr/src/linux-headers-{self.kernel.release}"

    @property
    def common_headers(self) -> Path:
        return next(self.root.glob("usr/src/linux-headers-*-common"))

    def make(self, clang: str, arguments: Sequence[str | Path], log: Path,
             jobs: int | None = None) -> None:
        """Runs the selftests' own Makefile."""
        with log.open("wb") as output:
            status = subprocess.call(
                ["make", f"-j{jobs or os.cpu_count()}", f"CLANG={clang}",
                 f"VMLINUX_BTF={self.headers}/vmlinux", f"KDIR={self.headers}",
                 f"LLVM_STRIP={STOCK_BIN}/llvm-strip", "BPF_GCC=",
                 "feature-llvm=0", *arguments],
                cwd=self.selftests, stdin=subprocess.DEVNULL, stdout=output,
                stderr=output, env=os.environ | {
                    "PATH": f"{self.root}/usr/bin:{os.environ['PATH']}"})
        if status:
            raise Error(f"make failed; {log} ends:\n" + tail(
                log.read_text(encoding="utf-8", errors="replace")))

    def build_helpers(self, *targets: str) -> None:
        """Builds programs and modules for the guest, with stock's clang."""
        for target in targets:
            cached(self.home / target, functools.partial(self._build, target))

    @functools.cached_property
    def application_include(self) -> Path:
        """Headers that the applications' own builds would generate."""
        return cached(self.home / "include", self._generate_headers)

    @functools.cached_property
    def system(self) -> System:
        """The tree's own kernel, with the module that its selftests use."""
        self.build_helpers("bpf_testmod.ko")
        return self._with_libbpf(self.kernel,
                                 [self.selftests / "bpf_testmod.ko"])

    def system_of(self, kernel: str) -> System:
        """One of KERNELS, for the tree's objects."""
        if kernel == self.name:
            return self.system
        return self._with_libbpf(debian_kernel(kernel), [])

    def modules_of(self, kernel: str) -> list[bytes]:
        """Those of that system that programs refer to."""
        if kernel != self.name:
            return debian_kernel(kernel).modules(MODULES)
        self.build_helpers("bpf_testmod.ko")
        return [*self.kernel.modules(MODULES),
                (self.selftests / "bpf_testmod.ko").read_bytes()]

    def _with_libbpf(self, kernel: Kernel, modules: Sequence[Path]) -> System:
        """Loads objects with the tree's libbpf; Debian's is too old."""
        return agent_system(
            kernel,
            [f"-I{self.include}", f"-I{self.source}/tools/include/uapi",
             # libbpf.a is one object, in which the linker can wrap no call.
             *sorted(path for path in self.selftests.glob(
                         "tools/build/libbpf/staticobjs/*.o")
                     if path.name != "libbpf-in.o")],
            MODULES, modules)

    def _unpack(self, root: Path) -> None:
        release, metapackage = origin(self.name)
        with suite(release) as apt:
            image = apt.kernel_packages(f"{metapackage}-amd64")
            apt.unpack(image, root)
            source = f"linux-source-{self.kernel.number}"
            headers = f"linux-headers-{self.kernel.release}"
            apt.unpack([source, headers, apt.dependency(headers, "-common"),
                        apt.dependency(headers, "kbuild")], root)
            if release:
                compiler = apt.dependency(headers, "^gcc-")
                unpack_module_tools(release.removesuffix("-backports"),
                                    compiler.removesuffix("-for-host"), root)
        note("Unpacking the kernel's source")
        archive = root / f"usr/src/{source}.tar.xz"
        run(["tar", "-xf", archive, "-C", archive.parent])
        archive.unlink()
        makefile = self.headers / "Makefile"
        # The selftests' Makefile clears KBUILD_OUTPUT.
        makefile.write_bytes(
            makefile.read_bytes()
            .replace(b"/usr/src", os.fsencode(root / "usr/src"))
            .replace(b"KBUILD_OUTPUT=", b"override KBUILD_OUTPUT="))
        if not release:
            run(["/usr/sbin/depmod", "-b", root, self.kernel.release])

    def _build_libbpf(self, directory: Path) -> None:
        note("Building libbpf, bpftool and vmlinux.h")
        self.make(f"{STOCK_BIN}/clang",
                  ["RELEASE=1", self.include / "vmlinux.h"],
                  directory / "make.log")

    def _build(self, target: str, directory: Path) -> None:
        note(f"Building {target}")
        self.make(f"{STOCK_BIN}/clang", [self.selftests / target],
                  directory / "make.log")

    def _generate_headers(self, directory: Path) -> None:
        (directory / "syscall_nrs.h").write_text(
            "#define SYS__NR_read 0\n"
            "#define SYS__NR_write 1\n"
            "#define SYS__NR_mmap 9\n")

        # Debian's kernel has neither sched_ext nor HID-BPF. Their programs
        # compile with types taken from the source, though they cannot load.
        note("Collecting the types of sched_ext and HID-BPF")
        module = directory / "unconfigured"
        module.mkdir()
        (module / "Kbuild").write_text("obj-m := types.o\n")
        (module / "types.c").write_text(
            f'#include "{self.source}/kernel/sched/build_policy.c"\n'
            "#include <linux/hid.h>\n"
            "#include <linux/hid_bpf.h>\n", encoding="utf-8")
        features = " ".join(f"-DCONFIG_{name}" for name in (
            "SCHED_CLASS_EXT", "EXT_GROUP_SCHED", "GROUP_SCHED_WEIGHT",
            "HID_BPF"))
        run(["make", "-C", self.headers, f"M={module}", "types.o",
             "KBUILD_CFLAGS_MODULE=",
             f"KCFLAGS=-w -fno-eliminate-unused-debug-types {features}"])
        run(["pahole", "--btf_encode", module / "types.o"])
        (module / "vmlinux.h").write_text(run(
            [self.bpftool, "btf", "dump", "file", module / "types.o",
             "format", "c"]))
