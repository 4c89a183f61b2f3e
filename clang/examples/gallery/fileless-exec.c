// Follows anonymous memory files from creation through writes to their execution.
// packet: 02000000000102000000000288b50900000000000400000000007061796c6f616400000000000000000000000000000000000000000009000000010004000010000000000000000000000000000000000000000000000000000000000000090000000100040084030000000000000000000000000000000000000000000000000000000000000900000003000000000000002f62696e2f6c730000000000000000000000000000000000000000000900000003000000000000002f70726f632f73656c662f66642f3400000000000000000000000000
// returns: 4996

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

enum { CREATE, WRITE, CLOSE, EXEC };

struct event {
  __u32 pid;
  __u16 kind, fd;
  __u32 bytes;
  char text[28];
};

struct handle {
  __u32 pid, fd;
};

struct memory_file {
  __u64 written;
  char name[28];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct handle);
  __type(value, struct memory_file);
} files SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 8192);
} alerts SEC(".maps");

static const char *after(const char *s, const char *prefix) {
  for (; *prefix; s++, prefix++)
    if (*s != *prefix)
      return NULL;
  return s;
}

static const char *number(const char *s, __u32 *out) {
  for (*out = 0; *s >= '0' && *s <= '9'; s++)
    *out = *out * 10 + (*s - '0');
  return s;
}

static bool names_descriptor(const char *path, struct handle *h) {
  const char *s;
  if ((s = after(path, "/dev/fd/")) || (s = after(path, "/proc/self/fd/")))
    return !*number(s, &h->fd);
  if (!(s = after(path, "/proc/")) || !(s = after(number(s, &h->pid), "/fd/")))
    return false;
  return !*number(s, &h->fd);
}

SEC("tc")
int fileless_exec(struct __sk_buff *skb) {
  struct event e;
  __u64 executed = 0;
  for (__u32 at = ETH_HLEN; !bpf_skb_load_bytes(skb, at, &e, sizeof(e));
       at += sizeof(e)) {
    struct handle h = {e.pid, e.fd};
    struct memory_file *f;
    e.text[sizeof(e.text) - 1] = 0;
    if (e.kind == CREATE) {
      struct memory_file fresh = {};
      __builtin_memcpy(fresh.name, e.text, sizeof(fresh.name));
      bpf_map_update_elem(&files, &h, &fresh, BPF_ANY);
    } else if (e.kind == CLOSE)
      bpf_map_delete_elem(&files, &h);
    else if (e.kind == WRITE && (f = bpf_map_lookup_elem(&files, &h)))
      f->written += e.bytes;
    else if (e.kind == EXEC && names_descriptor(e.text, &h) &&
             (f = bpf_map_lookup_elem(&files, &h))) {
      bpf_ringbuf_output(&alerts, f, sizeof(*f), 0);
      executed += f->written;
    }
  }
  return executed & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
