add_llvm_component_library(LLVMBPFExplain
  Costs.cpp
  Cures.cpp
  Explain.cpp
  Expressions.cpp
  Message.cpp
  Sources.cpp

  LINK_COMPONENTS
  BPFKernel
  BPFVerifier
  DebugInfoDWARF
  Object
  Support

  ADD_TO_COMPONENT
  BPF
  )
