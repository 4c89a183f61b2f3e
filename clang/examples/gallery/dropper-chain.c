// Links a download, a change of mode and an execution of the same file in time.
// packet: 02000000000102000000000288b50a000000050000000000000000000000000000000000000000000000000000000b00000005000000010000002f746d702f2e78310000000000000000000000000c00000006000000010000002f746d702f6e6f746573000000000000000000000e000000070000000200ed012f746d702f2e78310000000000000000000000000f00000007000000030000002f746d702f6e6f746573000000000000000000001300000008000000030000002f746d702f2e7831000000000000000000000000
// returns: 92

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define PATIENCE 60
enum { RECEIVE, WRITE, CHMOD, EXEC };

struct path {
  char text[20];
};

struct event {
  __u32 time, pid;
  __u16 kind, mode;
  struct path path;
};

struct suspect {
  __u32 written_at, writer;
  bool executable;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u32);
} receivers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct path);
  __type(value, struct suspect);
} suspects SEC(".maps");

static bool hidden(const struct path *p) {
  for (int i = 0; i + 1 < sizeof(p->text) && p->text[i]; i++)
    if (p->text[i] == '/' && p->text[i + 1] == '.')
      return true;
  return false;
}

static __u32 observe(const struct event *e) {
  struct path path = {};
  for (int i = 0; i < sizeof(path.text) && e->path.text[i]; i++)
    path.text[i] = e->path.text[i];
  __u32 pid = e->pid, now = e->time, *received;
  struct suspect *s = bpf_map_lookup_elem(&suspects, &path);
  switch (e->kind) {
  case RECEIVE:
    bpf_map_update_elem(&receivers, &pid, &now, BPF_ANY);
    break;
  case WRITE:
    received = bpf_map_lookup_elem(&receivers, &pid);
    if (received && now - *received < PATIENCE) {
      struct suspect fresh = {now, pid};
      bpf_map_update_elem(&suspects, &path, &fresh, BPF_ANY);
    }
    break;
  case CHMOD:
    if (s)
      s->executable = e->mode & 0111;
    break;
  case EXEC:
    if (s && s->executable && now - s->written_at < PATIENCE)
      return PATIENCE - (now - s->written_at) + (hidden(&path) ? 40 : 0);
    break;
  }
  return 0;
}

SEC("tc")
int dropper_chain(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 score = 0;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++)
    score += observe(e);
  return score;
}

char LICENSE[] SEC("license") = "GPL";
