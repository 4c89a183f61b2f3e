"""Prints a program with 20 uses each of tables of 40 functions and strings."""

entries = range(40)
for i in entries:
    print(f"static long step{i}(long x) {{ return (x * {i + 3}) >> 1; }}")
steps = ", ".join(f"step{i}" for i in entries)
names = ", ".join(f'"{i * 7}th"' for i in entries)
print(f"static long (*const steps[])(long) = {{{steps}}};")
print(f"static const char *const names[] = {{{names}}};")
print("volatile long start = 12345;\nlong test(void) {\n  long x = start;")
for i in range(20):
    print(f"  x = (steps[x % 40](x) + *names[(x + {i}) % 40]) & 0xffffff;")
print("  return x;\n}")
