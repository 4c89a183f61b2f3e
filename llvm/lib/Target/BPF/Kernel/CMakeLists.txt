add_llvm_component_library(LLVMBPFKernel
  CallSites.cpp
  Capabilities.cpp
  Contexts.cpp
  Fields.cpp
  HelperCallers.cpp
  HelperSignatures.cpp
  Helpers.cpp
  Kfuncs.cpp
  Maps.cpp
  ProgramTypes.cpp
  Prototypes.cpp
  Resources.cpp
  Sections.cpp
  Trust.cpp
  Symbols.cpp

  LINK_COMPONENTS
  Core
  Support

  ADD_TO_COMPONENT
  BPF
  )
