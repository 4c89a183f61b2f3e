set(script ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bpf-rust-linker)
configure_file(bpf-rust-linker.in ${script} @ONLY)
install(PROGRAMS ${script} DESTINATION ${BPF_INSTALL_HOME}/bin)
bpf_publish(bpf-rust-linker)
