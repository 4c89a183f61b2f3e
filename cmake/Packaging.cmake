# Installs what is not a tool, and describes the Debian package.

include(CMakePackageConfigHelpers)
set(version_file ${PROJECT_BINARY_DIR}/package/llvm-bpf-config-version.cmake)
write_basic_package_version_file(${version_file}
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/package/llvm-bpf-config.cmake ${version_file}
  DESTINATION lib/cmake/llvm-bpf)

install(FILES README.md LICENSE.TXT DESTINATION share/doc/llvm-bpf)
install(DIRECTORY docs clang/examples DESTINATION share/doc/llvm-bpf
  USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The llvm-bpf project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Clang, llc and LLVM's other tools, with a BPF backend that replaces LLVM's.")
# The tools are copies of these packages' executables, and need what those do.
set(version "(>= 1:${LLVM_PACKAGE_VERSION})")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${LLVM_VERSION_MAJOR} ${version}, llvm-${LLVM_VERSION_MAJOR} ${version}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bpftool, libbpf-dev")
file(STRINGS utils/packages/kernel kernel_packages REGEX "^[^#]")
list(JOIN kernel_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
