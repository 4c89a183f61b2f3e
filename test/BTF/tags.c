// RUN: %bpf-cc %s | btf-graph dump | FileCheck %s --match-full-lines
// RUN: %bpf-cc -O0 %s | btf-graph dump | FileCheck %s --match-full-lines

#define DECL(text) __attribute__((btf_decl_tag(text)))
#define TYPE(text) __attribute__((btf_type_tag(text)))

typedef struct DECL("record") pair {
  int first;
  int second DECL("one") DECL("two");
} pair_t DECL("typedef");
pair_t pair DECL("variable");
// CHECK-DAG: struct pair size=8 {first: int @0, second: int @32 tag("one") tag("two")} tag("record")
// CHECK-DAG: typedef pair_t = struct pair tag("typedef")
// CHECK-DAG: var pair: pair_t global tag("variable")

const int TYPE("a") TYPE("b") * TYPE("c") * tagged;
// CHECK-DAG: var tagged: *tag("c") *tag("b") tag("a") const int global

extern int callee(int, int argument DECL("extern argument")) DECL("extern");
DECL("function") int prog(int a, int b DECL("argument")) {
  return callee(a, b);
}
// CHECK-DAG: func callee(int, int tag("extern argument")) -> int extern tag("extern")
// CHECK-DAG: func prog(a: int, b: int tag("argument")) -> int global tag("function")
