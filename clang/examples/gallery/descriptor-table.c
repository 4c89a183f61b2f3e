// Mirrors the descriptors of a process to spot a socket wired to its standard streams.
// packet: 02000000000102000000000288b52c03000007000000000103000000000204000000010004000000010004000100020004000000000305000000030000000000
// returns: 1283

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_FDS 64
#define MAX_CALLS 32

enum call { OPEN, DUP2, CLOSE, EXEC };
enum kind { UNUSED, REGULAR, SOCKET, PIPE };

struct record {
  __u8 call, kind;
  __s16 fd, target;
};

struct batch {
  __u32 pid, count;
  struct record records[];
};

struct table {
  __u8 kinds[MAX_FDS];
};

struct alert {
  __u32 pid, streams, inherited;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct table);
} tables SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 14);
} alerts SEC(".maps");

static bool valid(int fd) { return fd >= 0 && fd < MAX_FDS; }

SEC("xdp")
int descriptor_table(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct batch *b = data + ETH_HLEN;
  if ((void *)(b + 1) > data_end || b->count > MAX_CALLS ||
      (void *)(b->records + b->count) > data_end)
    return 0;
  __u32 pid = b->pid;
  struct table *t = bpf_map_lookup_elem(&tables, &pid);
  if (!t) {
    struct table fresh = {{REGULAR, REGULAR, REGULAR}};
    bpf_map_update_elem(&tables, &pid, &fresh, BPF_NOEXIST);
    if (!(t = bpf_map_lookup_elem(&tables, &pid)))
      return 1;
  }

  struct alert a = {pid};
  for (__u32 i = 0; i < b->count; i++) {
    const struct record *r = &b->records[i];
    if (!valid(r->fd))
      continue;
    switch (r->call) {
    case OPEN:
      t->kinds[r->fd] = r->kind;
      break;
    case DUP2:
      if (valid(r->target))
        t->kinds[r->target] = t->kinds[r->fd];
      break;
    case CLOSE:
      t->kinds[r->fd] = UNUSED;
      break;
    case EXEC:
      a.streams = a.inherited = 0;
      for (int fd = 0; fd < MAX_FDS; fd++) {
        if (fd < 3 && t->kinds[fd] == SOCKET)
          a.streams |= 1 << fd;
        if (t->kinds[fd] != UNUSED)
          a.inherited++;
      }
      if (a.streams)
        bpf_ringbuf_output(&alerts, &a, sizeof(a), 0);
      break;
    }
  }
  return a.inherited << 8 | a.streams;
}

char LICENSE[] SEC("license") = "GPL";
