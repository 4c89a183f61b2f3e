# The package that find_package(llvm-bpf) loads.
#
#   llvm_bpf_add_skeleton(<name> <source> [OPTIONS <clang option>...])
#
# compiles <source> to <name>.bpf.o and has bpftool make <name>.skel.h of it, in
# the current binary directory. Targets that link <name> can include the header.

cmake_policy(VERSION 3.20...3.25)

cmake_path(SET llvm-bpf_CLANG NORMALIZE
  "${CMAKE_CURRENT_LIST_DIR}/../../llvm-bpf/bin/clang")
if(NOT TARGET llvm-bpf::clang)
  add_executable(llvm-bpf::clang IMPORTED)
  set_target_properties(llvm-bpf::clang PROPERTIES
    IMPORTED_LOCATION "${llvm-bpf_CLANG}")
endif()

function(llvm_bpf_add_skeleton name source)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" OPTIONS)
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "llvm_bpf_add_skeleton: unexpected arguments: "
      "${ARG_UNPARSED_ARGUMENTS}")
  endif()
  find_program(LLVM_BPF_BPFTOOL bpftool PATHS /usr/sbin REQUIRED)
  cmake_path(ABSOLUTE_PATH source)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o")
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${name}.skel.h")

  # Debian keeps <asm/types.h> outside the BPF target's search path.
  add_custom_command(OUTPUT "${object}"
    COMMAND llvm-bpf::clang --target=bpf -O2 -g ${ARG_OPTIONS}
            -idirafter /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}
            -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}" llvm-bpf::clang
    DEPFILE "${object}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_command(OUTPUT "${header}"
    COMMAND "${LLVM_BPF_BPFTOOL}" gen skeleton "${object}" name ${name}
            > "${header}"
    DEPENDS "${object}"
    VERBATIM)

  add_library(${name} INTERFACE "${header}")
  target_include_directories(${name} SYSTEM INTERFACE
    "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
