option(BPF_BUILD_FUZZERS "Build fuzzers for what reads text and objects" OFF)
if(NOT BPF_BUILD_FUZZERS)
  return()
endif()

# The MC libraries are compiled a second time, so that the sanitizers stay out
# of the tool chain.
add_library(BPFFuzzed OBJECT MCLayer.cpp)
foreach(library LLVMBPFInfo LLVMBPFDesc LLVMBPFAsmParser LLVMBPFDisassembler)
  get_target_property(directory ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  list(TRANSFORM sources PREPEND ${directory}/)
  target_sources(BPFFuzzed PRIVATE ${sources})
endforeach()
add_dependencies(BPFFuzzed BPFCommonTableGen)
target_include_directories(BPFFuzzed PUBLIC
  ${PROJECT_SOURCE_DIR}/llvm/lib/Target/BPF)
target_include_directories(BPFFuzzed SYSTEM PUBLIC
  ${PROJECT_BINARY_DIR}/llvm/lib/Target/BPF)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(BPFFuzzed PUBLIC -O1 -g -UNDEBUG ${sanitizers})
target_link_options(BPFFuzzed PUBLIC ${sanitizers})
target_link_libraries(BPFFuzzed PUBLIC ${BPF_LIBLLVM})

add_executable(bpf-fuzz-assembler FuzzAssembler.cpp)
add_executable(bpf-fuzz-disassembler FuzzDisassembler.cpp)
target_link_libraries(bpf-fuzz-assembler PRIVATE BPFFuzzed)
target_link_libraries(bpf-fuzz-disassembler PRIVATE BPFFuzzed)

get_target_property(sources LLVMBPFCodeGen SOURCES)
list(FILTER sources INCLUDE REGEX "^(Explain|Kernel|Loader|Verifier)/")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/llvm/lib/Target/BPF/)
add_executable(bpf-fuzz-verifier FuzzVerifier.cpp ${sources})
target_include_directories(bpf-fuzz-verifier PRIVATE
  ${PROJECT_SOURCE_DIR}/llvm/lib/Target/BPF)
target_compile_options(bpf-fuzz-verifier PRIVATE -O1 -g1 -UNDEBUG ${sanitizers})
target_link_options(bpf-fuzz-verifier PRIVATE ${sanitizers})
target_link_libraries(bpf-fuzz-verifier PRIVATE ${BPF_LIBLLVM})
