# The package that find_package(llvm-bpf) loads.
#
#   llvm_bpf_add_skeleton(<name> <source>... [OPTIONS <clang option>...])
#
# compiles and links the sources to <name>.bpf.o and has bpftool make
# <name>.skel.h of it, in the current binary directory. Targets that link <name>
# can include the header.

cmake_policy(VERSION 3.20...3.25)

cmake_path(SET llvm-bpf_CLANG NORMALIZE
  "${CMAKE_CURRENT_LIST_DIR}/../../llvm-bpf/bin/clang")
if(NOT TARGET llvm-bpf::clang)
  add_executable(llvm-bpf::clang IMPORTED)
  set_target_properties(llvm-bpf::clang PROPERTIES
    IMPORTED_LOCATION "${llvm-bpf_CLANG}")
endif()
cmake_path(REPLACE_FILENAME llvm-bpf_CLANG bpf-clang
  OUTPUT_VARIABLE llvm-bpf_BPF_CLANG)
if(NOT TARGET llvm-bpf::bpf-clang)
  add_executable(llvm-bpf::bpf-clang IMPORTED)
  set_target_properties(llvm-bpf::bpf-clang PROPERTIES
    IMPORTED_LOCATION "${llvm-bpf_BPF_CLANG}")
endif()

function(_llvm_bpf_compile source object)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(OUTPUT "${object}"
    COMMAND llvm-bpf::bpf-clang -O2 -g ${ARGN}
            -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}" llvm-bpf::bpf-clang
    DEPFILE "${object}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(llvm_bpf_add_skeleton name source)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" OPTIONS)
  set(sources ${ARG_UNPARSED_ARGUMENTS})
  find_program(LLVM_BPF_BPFTOOL bpftool PATHS /usr/sbin REQUIRED)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.bpf.o")
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${name}.skel.h")

  if(sources STREQUAL source AND NOT ARG_OPTIONS MATCHES "(^|;)-flto")
    _llvm_bpf_compile("${source}" "${object}" ${ARG_OPTIONS})
  else()
    set(parts)
    foreach(source IN LISTS sources)
      # Sources in different folders may have one name.
      list(LENGTH parts number)
      cmake_path(GET source STEM stem)
      set(part "${CMAKE_CURRENT_BINARY_DIR}/${name}-${number}-${stem}.o")
      _llvm_bpf_compile("${source}" "${part}" ${ARG_OPTIONS})
      list(APPEND parts "${part}")
    endforeach()
    add_custom_command(OUTPUT "${object}"
      COMMAND llvm-bpf::bpf-clang -O2 ${parts} ${ARG_OPTIONS} -o "${object}"
      DEPENDS ${parts}
      COMMAND_EXPAND_LISTS VERBATIM)
  endif()
  add_custom_command(OUTPUT "${header}"
    COMMAND "${LLVM_BPF_BPFTOOL}" gen skeleton "${object}" name ${name}
            > "${header}"
    DEPENDS "${object}"
    VERBATIM)

  add_library(${name} INTERFACE "${header}")
  target_include_directories(${name} SYSTEM INTERFACE
    "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
