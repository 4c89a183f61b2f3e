add_executable(bpf-delta
  bpf-delta.cpp
  Branches.cpp
  Bypass.cpp
  Instructions.cpp
  Leftovers.cpp
  Program.cpp)
target_link_libraries(bpf-delta PRIVATE LLVMBPF ${BPF_LIBLLVM})
bpf_add_tool(bpf-delta)
bpf_add_script(bpf-reduce reducer differential)
