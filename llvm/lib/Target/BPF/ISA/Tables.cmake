tablegen(LLVM BPFGenAsmWriter.inc -gen-asm-writer)
tablegen(LLVM BPFGenMCCodeEmitter.inc -gen-emitter)
