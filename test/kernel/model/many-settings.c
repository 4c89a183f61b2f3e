// A setting has its default on every path, so paths that have read different
// ones still meet. Otherwise this loop would seem to need a callback.
//
// RUN: %bpf-cc -Werror -mllvm -bpf-min-kernel=5.10 %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile char denied[4][16] = {
    "LD_PRELOAD=", "LD_AUDIT=", "GCONV_PATH=", "BASH_ENV="};

static __always_inline int starts_with(const char *text,
                                       const volatile char *prefix) {
  for (int i = 0; i < 16; i++) {
    char c = prefix[i];
    if (!c)
      return i > 0;
    if (text[i] != c)
      return 0;
  }
  return 1;
}

SEC("raw_tp/sys_enter") int scan(unsigned long *arguments) {
  char text[64];
  unsigned long at = arguments[0], end = arguments[1];
  for (int i = 0; i < 16 && at < end; i++) {
    long length = bpf_probe_read_user_str(text, sizeof(text), (void *)at);
    if (length <= 0)
      break;
    for (int k = 0; k < 4; k++)
      if (starts_with(text, denied[k]))
        return k + 1;
    at += length;
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
