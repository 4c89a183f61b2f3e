// Catches a file that is swapped between a process checking it and opening it.
// packet: 02000000000102000000000288b5050000000000000064000000000000002f746d702f7265706f727400000000000000000000000000050000000000000065000000000000002f746d702f6c6f636b000000000000000000000000000000050000000100000065000000000000002f746d702f6c6f636b0000000000000000000000000000000500000001000000e7030000000000002f746d702f7265706f727400000000000000000000000000060000000100000007000000000000002f746d702f7265706f727400000000000000000000000000
// returns: 257

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define REMEMBERED 8
enum { CHECK, OPEN, EXIT };

struct event {
  __u32 pid;
  __u16 kind, flags;
  __u64 inode;
  char path[24];
};

struct check {
  __u64 path_hash, inode;
};

struct process {
  __u32 next;
  struct check checks[REMEMBERED];
};

struct race {
  __u32 pid;
  __u64 checked, opened;
  char path[24];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct process);
} processes SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 8192);
} races SEC(".maps");

static __u64 hash_path(const char *s, int max) {
  __u64 h = 14695981039346656037ULL;
  for (int i = 0; i < max && s[i]; i++)
    h = (h ^ (__u8)s[i]) * 1099511628211ULL;
  return h;
}

static struct check *recall(struct process *p, __u64 hash) {
  for (int i = 0; i < REMEMBERED; i++)
    if (p->checks[i].path_hash == hash)
      return &p->checks[i];
  return NULL;
}

SEC("xdp")
int check_then_use(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 safe = 0, raced = 0;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    __u32 pid = e->pid;
    if (e->kind == EXIT) {
      bpf_map_delete_elem(&processes, &pid);
      continue;
    }
    if (e->kind == CHECK) {
      struct process empty = {};
      bpf_map_update_elem(&processes, &pid, &empty, BPF_NOEXIST);
    }
    struct process *p = bpf_map_lookup_elem(&processes, &pid);
    if (!p)
      continue;
    __u64 hash = hash_path(e->path, sizeof(e->path));
    struct check *c = recall(p, hash);
    if (e->kind == CHECK) {
      if (!c)
        c = &p->checks[p->next++ % REMEMBERED];
      *c = (struct check){hash, e->inode};
    } else if (c && c->inode == e->inode)
      safe++;
    else if (c) {
      struct race *r = bpf_ringbuf_reserve(&races, sizeof(*r), 0);
      raced++;
      if (!r)
        continue;
      r->pid = pid;
      r->checked = c->inode;
      r->opened = e->inode;
      __builtin_memcpy(r->path, e->path, sizeof(r->path));
      bpf_ringbuf_submit(r, 0);
    }
  }
  return raced << 8 | safe;
}

char LICENSE[] SEC("license") = "GPL";
