add_llvm_component_library(LLVMBPFDesc
  BPFAsmBackend.cpp
  BPFELFObjectWriter.cpp
  BPFInstPrinter.cpp
  BPFMCAsmInfo.cpp
  BPFMCCodeEmitter.cpp
  BPFMCTargetDesc.cpp

  LINK_COMPONENTS
  BPFInfo
  MC
  Support
  TargetParser

  ADD_TO_COMPONENT
  BPF
  )
