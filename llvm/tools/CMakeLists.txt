add_subdirectory(bpf-fuzz)
add_subdirectory(bpf-reduce)
add_subdirectory(bpf-run)
add_subdirectory(llvm-bpf)
