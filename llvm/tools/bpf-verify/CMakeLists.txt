# Whole objects, since the linker would take stock's entry points from libLLVM
# as readily as ours from an archive.
add_executable(bpf-verify
  bpf-verify.cpp
  Listing.cpp
  $<TARGET_OBJECTS:LLVMBPFDesc>
  $<TARGET_OBJECTS:LLVMBPFDisassembler>
  $<TARGET_OBJECTS:LLVMBPFInfo>)
target_include_directories(bpf-verify PRIVATE
  ${PROJECT_SOURCE_DIR}/llvm/lib/Target/BPF)
target_compile_definitions(bpf-verify PRIVATE BPF_VERSION="${PROJECT_VERSION}")
target_link_libraries(bpf-verify PRIVATE LLVMBPFCodeGen ${BPF_LIBLLVM})
bpf_add_tool(bpf-verify)
bpf_publish(bpf-verify)
