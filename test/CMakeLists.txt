set(has_assertions False)
if(BPF_ENABLE_ASSERTIONS)
  set(has_assertions True)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_program(BPF_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(BPF_LIT)
  add_custom_target(check
    COMMAND ${BPF_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
    USES_TERMINAL VERBATIM)
  get_property(targets GLOBAL PROPERTY BPF_TOOLS)
  add_dependencies(check toolchain LLVMBPF ${targets})
endif()
