add_llvm_component_library(LLVMBPFAsmParser
  BPFAsmParser.cpp
  Grammar.cpp
  InstructionParser.cpp

  LINK_COMPONENTS
  BPFDesc
  BPFInfo
  MC
  MCParser
  Support
  TargetParser

  ADD_TO_COMPONENT
  BPF
  )
