// Groups the hosts that talk to each other and finds the largest group.
// packet: 02000000000102000000000288b5090102030402030a0b0c0b1415040105041e1f000000000000000000000000000000000000000000000000000000
// returns: 263425
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define HOSTS 32

struct link {
  __u8 from, to;
};

struct sets {
  __u8 parent[HOSTS], size[HOSTS];
};

static int root(struct sets *s, int host) {
  while (s->parent[host] != host) {
    s->parent[host] = s->parent[s->parent[host]];
    host = s->parent[host];
  }
  return host;
}

static bool join(struct sets *s, int a, int b) {
  a = root(s, a);
  b = root(s, b);
  if (a == b)
    return false;
  if (s->size[a] < s->size[b]) {
    int t = a;
    a = b;
    b = t;
  }
  s->parent[b] = a;
  s->size[a] += s->size[b];
  return true;
}

SEC("xdp")
int host_clusters(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *count = data + ETH_HLEN;
  if ((void *)(count + 1) > data_end)
    return 0;
  struct link *links = (void *)(count + 1);
  if ((void *)(links + *count) > data_end)
    return 0;

  struct sets s;
  for (int i = 0; i < HOSTS; i++) {
    s.parent[i] = i;
    s.size[i] = 1;
  }
  int redundant = 0;
  for (int i = 0; i < *count; i++) {
    if (links[i].from >= HOSTS || links[i].to >= HOSTS)
      return 1;
    if (!join(&s, links[i].from, links[i].to))
      redundant++;
  }
  int groups = 0, largest = 0;
  for (int i = 0; i < HOSTS; i++)
    if (s.parent[i] == i && s.size[i] > 1) {
      groups++;
      if (s.size[i] > largest)
        largest = s.size[i];
    }
  return groups << 16 | largest << 8 | redundant;
}

char LICENSE[] SEC("license") = "GPL";
