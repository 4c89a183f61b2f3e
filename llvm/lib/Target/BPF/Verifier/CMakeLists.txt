add_llvm_component_library(LLVMBPFVerifier
  Program.cpp
  TypeReader.cpp
  Types.cpp

  LINK_COMPONENTS
  BPFKernel
  Support

  ADD_TO_COMPONENT
  BPF
  )
