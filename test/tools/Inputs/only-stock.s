# Stock's assembler cuts the immediate short, and ours refuses it.
r1 += 0x123456789
