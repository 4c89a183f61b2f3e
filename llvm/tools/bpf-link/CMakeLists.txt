add_executable(bpf-link
  bpf-link.cpp
  Compile.cpp
  Completeness.cpp
  Deduplicate.cpp
  Inputs.cpp
  Merge.cpp
  ReadObject.cpp
  TypeInfo.cpp
  WriteObject.cpp)
target_link_libraries(bpf-link PRIVATE LLVMBPF ${BPF_LIBLLVM})
bpf_add_tool(bpf-link)
bpf_publish(bpf-link)
