// Audits a java command line for an open debug port, foreign agents and an oversized heap.
// packet: 02000000000102000000000288b56a617661002d586d783667002d6a6176616167656e743a2f746d702f70726f62652e6a6172002d6167656e746c69623a6a6477703d7472616e73706f72743d64745f736f636b65742c7365727665723d792c616464726573733d2a3a35303035002d6a6172006170702e6a617200
// returns: 50057

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { BIG_HEAP = 1, FOREIGN_AGENT = 2, OPEN_DEBUGGER = 4 };

struct audit {
  struct __sk_buff *skb;
  __u32 off, findings, port;
};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static int length(const char *s) {
  const char *p = s;
  while (*p)
    p++;
  return p - s;
}

static __u64 size_of(const char *s) {
  __u64 n = 0;
  while (is_digit(*s))
    n = n * 10 + *s++ - '0';
  switch (lower(*s)) {
  case 'g':
    return n << 30;
  case 'm':
    return n << 20;
  case 'k':
    return n << 10;
  }
  return n;
}

static void debugger(struct audit *a, const char *s) {
  while (*s) {
    const char *option = s, *colon = NULL;
    for (; *s && *s != ','; s++)
      if (*s == ':')
        colon = s;
    if (colon && starts(option, "address=") &&
        !starts(option + 8, "localhost:")) {
      a->findings |= OPEN_DEBUGGER;
      a->port = size_of(colon + 1);
    }
    if (*s)
      s++;
  }
}

static long argument(__u32 index, struct audit *a) {
  char arg[128];
  if (a->off >= a->skb->len)
    return 1;
  __u32 n = a->skb->len - a->off;
  if (n > sizeof(arg) - 1)
    n = sizeof(arg) - 1;
  if (bpf_skb_load_bytes(a->skb, a->off, arg, n))
    return 1;
  arg[n] = 0;
  a->off += length(arg) + 1;
  if (same(arg, "-jar"))
    return 1;
  if (starts(arg, "-Xmx") && size_of(arg + 4) > 4ULL << 30)
    a->findings |= BIG_HEAP;
  else if (starts(arg, "-javaagent:") && !starts(arg + 11, "/opt/agents/"))
    a->findings |= FOREIGN_AGENT;
  else if (starts(arg, "-agentlib:jdwp="))
    debugger(a, arg + 15);
  return 0;
}

SEC("tc")
int jvm_options(struct __sk_buff *skb) {
  struct audit a = {.skb = skb, .off = ETH_HLEN};
  bpf_loop(skb->len, argument, &a, 0);
  return a.port % 65536 * 10 + a.findings;
}

char LICENSE[] SEC("license") = "GPL";
