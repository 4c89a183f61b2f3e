add_library(LLVMBPF SHARED Entry.cpp)
get_property(components GLOBAL PROPERTY BPF_COMPONENTS)
# The linker takes the entry points, which nothing here refers to, from objects.
list(TRANSFORM components REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
target_sources(LLVMBPF PRIVATE ${components})
target_link_libraries(LLVMBPF PRIVATE ${BPF_LIBLLVM})
target_link_options(LLVMBPF PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic)
target_compile_definitions(LLVMBPF PRIVATE BPF_VERSION="${PROJECT_VERSION}")
