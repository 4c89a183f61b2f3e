add_llvm_component_library(LLVMBPFKernel
  CallSites.cpp
  Capabilities.cpp
  Contexts.cpp
  HelperSignatures.cpp
  Helpers.cpp
  ProgramTypes.cpp
  Resources.cpp
  Symbols.cpp

  LINK_COMPONENTS
  Core
  Support

  ADD_TO_COMPONENT
  BPF
  )
