add_executable(bpf-run
  bpf-run.cpp
  Environment.cpp
  Image.cpp
  Machine.cpp
  Maps.cpp)
target_link_libraries(bpf-run PRIVATE ${BPF_LIBLLVM})
bpf_add_tool(bpf-run)
# Tests execute millions of instructions, in a debug build too.
set_source_files_properties(Machine.cpp PROPERTIES COMPILE_OPTIONS -O2)
