add_executable(bpf-reduce-mir
  bpf-reduce-mir.cpp
  Branches.cpp
  Instructions.cpp
  Leftovers.cpp
  Program.cpp)
target_link_libraries(bpf-reduce-mir PRIVATE LLVMBPF ${BPF_LIBLLVM})
set_property(GLOBAL APPEND PROPERTY BPF_TOOLS bpf-reduce-mir)
install(TARGETS bpf-reduce-mir DESTINATION ${BPF_INSTALL_HOME}/bin)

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
