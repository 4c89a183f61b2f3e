// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

use aya_build::{Package, Toolchain};

fn main() -> aya_build::Result<()> {
    // With AYA_BUILD_SKIP, as for linting, the loader still needs a file.
    std::fs::File::create(std::env::var("OUT_DIR")? + "/filter")?;
    let package = Package {
        name: "firewall-ebpf",
        root_dir: "ebpf",
        ..Default::default()
    };
    aya_build::build_ebpf([package], Toolchain::default())
}
