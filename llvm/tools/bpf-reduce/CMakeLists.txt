add_executable(bpf-delta
  bpf-delta.cpp
  Branches.cpp
  Bypass.cpp
  Instructions.cpp
  Leftovers.cpp
  Program.cpp)
target_link_libraries(bpf-delta PRIVATE LLVMBPF ${BPF_LIBLLVM})
bpf_add_tool(bpf-delta)

# The driver finds the other tools next to this link.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/utils/bpf-reduce
  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bpf-reduce SYMBOLIC)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/utils/bpf-reduce
  DESTINATION ${BPF_INSTALL_HOME}/utils)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/utils/reducer
  ${PROJECT_SOURCE_DIR}/utils/differential
  DESTINATION ${BPF_INSTALL_HOME}/utils PATTERN __pycache__ EXCLUDE)
bpf_install_link(../utils/bpf-reduce ${BPF_INSTALL_HOME}/bin bpf-reduce)
bpf_publish(bpf-reduce)
