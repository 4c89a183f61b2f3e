add_library(LLVMBPF SHARED Entry.cpp)
get_property(components GLOBAL PROPERTY BPF_COMPONENTS)
# Whole objects, since the linker would take stock's entry points from libLLVM
# as readily as ours from an archive.
list(TRANSFORM components REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
target_sources(LLVMBPF PRIVATE ${components})
target_include_directories(LLVMBPF PRIVATE
  ${PROJECT_SOURCE_DIR}/llvm/lib/Target/BPF)
target_link_libraries(LLVMBPF PRIVATE BPFDriver ${BPF_LIBLLVM} ${CMAKE_DL_LIBS})
target_link_options(LLVMBPF PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic)
install(TARGETS LLVMBPF LIBRARY DESTINATION ${BPF_INSTALL_HOME}/lib)
