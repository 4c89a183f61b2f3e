# Assembles bin/ from LLVM's own executables. Each is a small copy that loads
# our library ahead of libLLVM, so that ours is the only BPF target it registers.
# A launcher with LD_PRELOAD would not do: clang starts itself again.

find_program(BPF_PATCHELF patchelf REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(tools)
foreach(name clang llc opt llvm-mc llvm-objdump llvm-reduce)
  set(tool ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
  add_custom_command(OUTPUT ${tool}
    COMMAND ${BPF_PATCHELF} --add-needed libLLVMBPF.so --output ${tool}
            ${LLVM_TOOLS_BINARY_DIR}/${name}
    DEPENDS ${LLVM_TOOLS_BINARY_DIR}/${name})
  list(APPEND tools ${tool})
endforeach()
add_custom_target(toolchain ALL DEPENDS ${tools})

# clang looks for its own headers in ../lib/clang.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clang SYMBOLIC)
