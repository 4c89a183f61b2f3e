add_llvm_component_library(LLVMBPFLoader
  Annotations.cpp
  CORE.cpp
  Data.cpp
  ElfFile.cpp
  Externs.cpp
  FieldAccess.cpp
  Functions.cpp
  Linker.cpp
  Maps.cpp
  Object.cpp
  TypeComparison.cpp

  LINK_COMPONENTS
  BPFKernel
  BPFVerifier
  Object
  Support

  ADD_TO_COMPONENT
  BPF
  )
