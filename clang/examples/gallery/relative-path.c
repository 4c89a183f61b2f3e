// Reports an opened file by its path relative to the working directory.
// packet: 02000000000102000000000288b52f7372762f736974652f6275696c642f6f75740000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002f7372762f736974652f62756e646c652f6170702e6a730000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 4866

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define PATH_SIZE 64

struct open_event {
  char cwd[PATH_SIZE], path[PATH_SIZE];
};

struct report {
  __u32 length;
  char text[128];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} reports SEC(".maps");

static bool append(struct report *r, const char *s) {
  for (; *s; s++) {
    if (r->length >= sizeof(r->text) - 1)
      return false;
    r->text[r->length++] = *s;
  }
  r->text[r->length] = 0;
  return true;
}

static bool boundary(char c) { return c == '/' || !c; }

SEC("tc")
int relative_path(struct __sk_buff *skb) {
  struct open_event e;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &e, sizeof(e)) || e.cwd[0] != '/' ||
      e.path[0] != '/')
    return 0;
  e.cwd[PATH_SIZE - 1] = e.path[PATH_SIZE - 1] = 0;
  int shared = 0;
  for (int i = 0;; i++) {
    if (boundary(e.cwd[i]) && boundary(e.path[i]))
      shared = i;
    if (!e.cwd[i] || e.cwd[i] != e.path[i])
      break;
  }

  struct report *r = bpf_ringbuf_reserve(&reports, sizeof(*r), 0);
  if (!r)
    return 1;
  r->length = 0;
  int ups = 0;
  bool fits = true;
  for (const char *c = e.cwd + shared; *c && fits; c++)
    if (*c == '/' && !boundary(c[1])) {
      fits = append(r, "../");
      ups++;
    }
  const char *rest = e.path + shared;
  if (!fits || !append(r, *rest ? rest + 1 : ".")) {
    bpf_ringbuf_discard(r, 0);
    return 2;
  }
  int result = r->length << 8 | ups;
  bpf_ringbuf_submit(r, 0);
  return result;
}

char LICENSE[] SEC("license") = "GPL";
