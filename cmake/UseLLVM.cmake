# Finds LLVM 22 or 23 and sets the compiler flags that code linked with it needs.

# LLVM's package imports every library unless this target exists. It would bring
# in stock's BPF libraries, whose names are the same as ours.
add_library(LLVMSupport INTERFACE)
# It also looks for these, which nothing of ours needs.
set(CMAKE_DISABLE_FIND_PACKAGE_CURL ON)
set(CMAKE_DISABLE_FIND_PACKAGE_LibEdit ON)
if(LLVM_DIR AND NOT EXISTS ${LLVM_DIR}/LLVMConfig.cmake)
  # find_package would quietly look elsewhere.
  message(FATAL_ERROR "LLVM_DIR is ${LLVM_DIR}, which has no LLVMConfig.cmake.")
endif()
find_package(LLVM REQUIRED CONFIG
  HINTS /usr/lib/llvm-22/lib/cmake/llvm /usr/lib/llvm-23/lib/cmake/llvm)
if(NOT LLVM_VERSION_MAJOR MATCHES "^2[23]$")
  message(FATAL_ERROR "llvm-bpf needs LLVM 22 or 23, but ${LLVM_DIR} is LLVM "
    "${LLVM_PACKAGE_VERSION}. Set LLVM_DIR to the right lib/cmake/llvm.")
endif()
find_library(BPF_LIBLLVM NAMES LLVM-${LLVM_VERSION_MAJOR}
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
set(LLVM_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
include(AddLLVM)
include(TableGen)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-unused-parameter
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>>:-fno-rtti>"
  "$<$<BOOL:${BPF_ENABLE_ASSERTIONS}>:-UNDEBUG>"
  "$<$<BOOL:${BPF_ENABLE_WERROR}>:-Werror>")
# GCC says this wrongly of std::optional and LLVM's iterators.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>")
# Clang says this of a `#pragma GCC unroll` in newer versions of libstdc++.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>")
if(LLVM_VERSION_MAJOR GREATER 22)
  # BranchInst is deprecated for two classes that LLVM 22 does not have.
  add_compile_options(-Wno-deprecated-declarations)
endif()
# Without this, ccache never reuses what was built with the precompiled header.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
