// RUN: %bpf-cc %s | llvm-dwarfdump --debug-info - | FileCheck %s

void fill(long *);
long get(void);

// CHECK: DW_AT_location (DW_OP_fbreg -8)
// CHECK-NEXT: DW_AT_name ("always_stored")
long in_its_slot(void) {
  long always_stored = get();
  fill(&always_stored);
  always_stored += get();
  fill(&always_stored);
  return always_stored;
}

// The slot never gets the 7, so a debugger must not be sent there for it.
// CHECK: DW_OP_consts +7, DW_OP_stack_value
// CHECK: DW_AT_name ("partly_stored")
void with_a_dead_store(void) {
  long partly_stored = 7;
  partly_stored = get();
  fill(&partly_stored);
}

// One field's value is known while the other is in its slot. In the end both
// are there.
// CHECK: DW_OP_lit7, DW_OP_stack_value, DW_OP_piece 0x8, DW_OP_breg10 {{.*}}, DW_OP_piece 0x8
// CHECK-NEXT: DW_OP_breg10 W10-16, DW_OP_piece 0x8, DW_OP_breg10 {{.*}}, DW_OP_piece 0x8
// CHECK: DW_AT_name ("pair")
void with_a_dead_field(void) {
  struct {
    long first, second;
  } pair;
  pair.second = get();
  pair.first = 7;
  pair.first = get();
  fill(&pair.first);
}
