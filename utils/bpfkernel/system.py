"""Puts together what a guest boots: a kernel, and our agent as its init."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .debian import NEWEST, Kernel, debian_kernel, kernel_name
from .host import Command, cache_directory, cached, digest, run
from .initramfs import module_files, write_initramfs
from .libbpf import libbpf_flags, libelf_flags

_AGENT = Path(__file__).parent / "agent"


@dataclass(frozen=True)
class System:
    image: Path
    initramfs: Path

    def qemu_command(self, cpus: int = 1, arguments: str = "") -> Command:
        """Boots the system without a network. The caller adds its devices;
        kernel messages go to console.log in the current directory."""
        return [
            "qemu-system-x86_64", "-nodefaults", "-no-reboot",
            "-display", "none", "-nic", "none",
            # With a thread for each CPU, the kernel trips over its own
            # patching of code. Richer CPU models are slower to emulate.
            "-accel", "tcg,thread=single", "-cpu", "qemu64",
            "-smp", str(cpus), "-m", "3G",
            "-kernel", self.image, "-initrd", self.initramfs,
            "-append", "console=ttyS0 quiet panic=-1 oops=panic nokaslr "
                       f"mitigations=off cryptomgr.notests {arguments}",
            "-serial", "file:console.log", "-device", "virtio-serial"]


def agent_system(kernel: Kernel, libbpf: Command = ("-lbpf",),
                 modules: Sequence[str] = (),
                 extra_modules: Sequence[Path] = ()) -> System:
    """A system that answers a Guest. `libbpf` is the compiler's flags for the
    static libbpf to load objects with."""

    def build(directory: Path) -> None:
        agent = directory / "agent"
        run(["cc", "-O2", "-static", "-o", agent, *_AGENT.glob("*.c"),
             "-Wl,--wrap=btf__load_vmlinux_btf,--wrap=btf__free",
             "-Wl,--wrap=bpf_prog_load",
             *libbpf, *libelf_flags()])
        loaded = kernel.modules(["virtio_pci", "virtio_console", *modules])
        loaded += [path.read_bytes() for path in extra_modules]
        write_initramfs(directory / "initramfs", {
            "init": agent.read_bytes(),
            # libbpf reads it for __kconfig variables.
            f"boot/config-{kernel.release}": kernel.config.read_bytes(),
            **module_files(loaded)})

    version = digest([repr([kernel, libbpf, modules, extra_modules]).encode(),
                      *map(Path.read_bytes, sorted(_AGENT.iterdir()))])
    directory = cache_directory() / "agents" / f"{kernel.release}-{version}"
    return System(kernel.image, cached(directory, build) / "initramfs")


def debian_system(kernel: str, libbpf: str | None = None) -> System:
    """One of KERNELS with one of LIBBPFS, which by default is the current one
    only on the newest kernel. The first call downloads them."""
    if not libbpf:
        libbpf = "current" if kernel_name(kernel) == NEWEST else "system"
    return agent_system(debian_kernel(kernel), libbpf_flags(libbpf))
