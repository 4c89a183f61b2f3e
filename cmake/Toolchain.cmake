# Assembles bin/ and lib/, which have the same shape in the build folder and,
# once installed, in lib/llvm-bpf. Everything in them is found relative to the
# executable, so they can be moved.

set(BPF_INSTALL_HOME lib/llvm-bpf)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib ${LLVM_LIBRARY_DIR})
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

function(bpf_install_link target directory name)
  set(link ${PROJECT_BINARY_DIR}/links/${directory}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${directory})
  file(CREATE_LINK ${target} ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION ${directory})
endfunction()

# Gives a tool its bpf- name in the prefix's bin/.
function(bpf_publish name)
  string(REGEX REPLACE "^bpf-" "" plain ${name})
  bpf_install_link(../${BPF_INSTALL_HOME}/bin/${name} bin bpf-${plain})
endfunction()

# Installs an executable target beside the tools, for their use.
function(bpf_add_tool name)
  set_property(GLOBAL APPEND PROPERTY BPF_TOOLS ${name})
  install(TARGETS ${name} DESTINATION ${BPF_INSTALL_HOME}/bin)
endfunction()

# LLVM's executables are small. A copy that loads our library ahead of libLLVM
# registers no BPF target but ours. A launcher with LD_PRELOAD would not do:
# clang starts itself again.
find_program(BPF_PATCHELF patchelf REQUIRED)
set(tools)
foreach(name clang llc opt llvm-mc llvm-objdump llvm-reduce)
  set(stock ${LLVM_TOOLS_BINARY_DIR}/${name})
  if(NOT EXISTS ${stock})
    message(FATAL_ERROR "${stock} is missing. Install all of LLVM's tools and "
      "Clang.")
  endif()
  execute_process(COMMAND ${BPF_PATCHELF} --print-needed ${stock}
    OUTPUT_VARIABLE needed)
  if(NOT needed MATCHES "libLLVM")
    message(FATAL_ERROR "${stock} does not use the shared libLLVM, so its BPF "
      "backend cannot be replaced.")
  endif()

  set(tool ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
  add_custom_command(OUTPUT ${tool}
    COMMAND ${CMAKE_COMMAND} -DPATCHELF=${BPF_PATCHELF} -DSTOCK=${stock}
            -DLIBRARY=$<TARGET_FILE:LLVMBPF> -DLLVM_LIBRARY_DIR=${LLVM_LIBRARY_DIR}
            -DTOOL=${tool} -P ${CMAKE_CURRENT_LIST_DIR}/CopyTool.cmake
    DEPENDS ${stock} LLVMBPF ${CMAKE_CURRENT_LIST_DIR}/CopyTool.cmake
    VERBATIM)
  install(PROGRAMS ${tool} DESTINATION ${BPF_INSTALL_HOME}/bin)
  bpf_publish(${name})
  list(APPEND tools ${tool})
endforeach()
add_custom_target(toolchain ALL DEPENDS ${tools})

# clang takes its language, its target and our headers from its name.
foreach(name clang++ bpf-clang bpf-clang++)
  file(CREATE_LINK clang ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
  bpf_install_link(clang ${BPF_INSTALL_HOME}/bin ${name})
endforeach()
bpf_publish(clang++)

# clang looks for its own headers in ../lib/clang.
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang
  ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clang SYMBOLIC)
bpf_install_link(${LLVM_LIBRARY_DIR}/clang ${BPF_INSTALL_HOME}/lib clang)

# Gives the tool chain a command of utils/, with the Python packages that follow
# its name. The command finds the other tools next to its link.
function(bpf_add_script name)
  set(utils ${PROJECT_SOURCE_DIR}/utils)
  file(CREATE_LINK ${utils}/${name} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}
    SYMBOLIC)
  install(PROGRAMS ${utils}/${name} DESTINATION ${BPF_INSTALL_HOME}/utils)
  list(TRANSFORM ARGN PREPEND ${utils}/)
  install(DIRECTORY ${ARGN} DESTINATION ${BPF_INSTALL_HOME}/utils
    PATTERN __pycache__ EXCLUDE)
  bpf_install_link(../utils/${name} ${BPF_INSTALL_HOME}/bin ${name})
  bpf_publish(${name})
endfunction()

bpf_add_script(kernel-run bpfkernel btf)
bpf_add_script(bpf-compare bpfcompare)
