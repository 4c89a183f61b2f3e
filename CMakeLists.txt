cmake_minimum_required(VERSION 3.25)
project(llvm-bpf VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "BPF backend for Clang and LLVM")

option(BPF_ENABLE_ASSERTIONS "Check the backend's own invariants" OFF)
option(BPF_ENABLE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/UseLLVM.cmake)
include(cmake/Components.cmake)
include(cmake/Toolchain.cmake)

add_subdirectory(llvm/lib/Target/BPF)
add_subdirectory(clang)
add_subdirectory(llvm/tools)
add_subdirectory(test)

include(cmake/Packaging.cmake)
