// Each kind of undefined behaviour that an expansion meets stops the program,
// which records the line and returns TC_ACT_SHOT.
//
// RUN: %bpf-cc -mcpu=v3 %s > %t.o
// RUN: kernel-run %t.o --returns 2
// RUN: kernel-run %t.o --kernel 6.12 | FileCheck %s
// RUN: %bpf-cc -mcpu=v1 -O0 %s | kernel-run --returns 2
// RUN: %bpf-cc -O0 %s | kernel-run --kernel 6.12 | FileCheck %s
//
// Without debug information the function is named.
// RUN: %bpf-cc -g0 %s | kernel-run --kernel 6.12 --program null_call \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// PLAIN: stopped at null_call: a call through a pointer to no function

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define PROGRAM(name) SEC("tc") int name(struct __sk_buff *skb)

static int answer(int x) { return 77; }
int (*hook)(int);
int enable;
__u32 far = 1000;

PROGRAM(null_call) {
  if (enable)
    hook = answer;
  // CHECK: null_call stopped at {{.*}}reasons.c:[[#@LINE+1]]: a call through a pointer to no function
  return hook(1);
}

static const char *const names[] = {"tcp", "udp", "icmp"};
static const char *const others[] = {"arp", "lldp"};

PROGRAM(past_table) {
  // CHECK: past_table stopped at {{.*}}:[[#@LINE+1]]: an index outside a table
  return names[far][0];
}

PROGRAM(before_table) {
  // CHECK: before_table stopped at {{.*}}:[[#@LINE+1]]: an index outside a table
  return names[enable - 1][0];
}

PROGRAM(from_one_table_to_another) {
  // CHECK: from_one_table_to_another stopped at {{.*}}:[[#@LINE+1]]: an index outside a table
  return (enable ? names : others)[far / 500][0];
}

char word[4] = "sshd", longer[16] = "sshd-session";

PROGRAM(compare_prefix) {
  // CHECK: compare_prefix stopped at {{.*}}:[[#@LINE+1]]: a string without its end
  return 100 + !__builtin_strcmp(word, longer);
}

PROGRAM(measure) {
  // CHECK: measure stopped at {{.*}}:[[#@LINE+1]]: a string without its end
  return __builtin_strlen(word);
}

PROGRAM(search_text) {
  // CHECK: search_text stopped at {{.*}}:[[#@LINE+1]]: a string without its end
  return 100 + !__builtin_strchr(word, 'x');
}

PROGRAM(search_memory) {
  // CHECK: search_memory stopped at {{.*}}:[[#@LINE+1]]: a length beyond the object
  return 100 + !__builtin_memchr(word, 'x', far);
}

PROGRAM(overflow) {
  char small[8];
  // CHECK: overflow stopped at {{.*}}:[[#@LINE+1]]: a string too long for its destination
  __builtin_strcpy(small, longer);
  return small[7];
}

signed char minus_one = -1;
char from[128], to[128];

PROGRAM(negative_length) {
  // CHECK: negative_length stopped at {{.*}}:[[#@LINE+1]]: a length beyond the object
  __builtin_memcpy(to, from, minus_one);
  return 100;
}

PROGRAM(bad_label) {
  void *volatile target = enable ? far ? &&first : &&second : 0;
  // CHECK: bad_label stopped at {{.*}}: a jump through a pointer to no label
  goto *target;
first:
  return 100;
second:
  return bpf_get_prandom_u32() | 8;
}

char LICENSE[] SEC("license") = "GPL";
