add_llvm_component_library(LLVMBPFDisassembler
  BPFDisassembler.cpp

  LINK_COMPONENTS
  BPFDesc
  BPFInfo
  MC
  MCDisassembler
  Support

  ADD_TO_COMPONENT
  BPF
  )
