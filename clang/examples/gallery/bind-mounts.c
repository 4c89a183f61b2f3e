// Translates a path inside a container to the host's path by its bind mounts.
// packet: 02000000000102000000000288b52f646174612f63616368652f7468756d62732f303034322e706e670000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 70417

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MOUNTS 6
#define PATH_SIZE 80

struct mount {
  char inside[24], outside[56];
};

struct mount mounts[MOUNTS] = {{"/data", "/srv/volumes/app"},
                               {"/data/cache", "/mnt/fast/app-cache"},
                               {"/etc/app", "/srv/config/app"}};

struct event {
  __u32 mount;
  char path[140];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

// Returns the length of the mount point if the path lies under it.
static int covers(const struct mount *m, const char *path) {
  int i = 0;
  for (; i < sizeof(m->inside) && m->inside[i]; i++)
    if (path[i] != m->inside[i])
      return 0;
  return path[i] == '/' || path[i] == 0 ? i : 0;
}

SEC("tc")
int bind_mounts(struct __sk_buff *skb) {
  char path[PATH_SIZE];
  if (bpf_skb_load_bytes(skb, ETH_HLEN, path, sizeof(path)))
    return 0;
  path[PATH_SIZE - 1] = 0;
  int best = 0, longest = 0;
  for (int i = 0; i < MOUNTS; i++) {
    int len = covers(&mounts[i], path);
    if (len > longest) {
      longest = len;
      best = i;
    }
  }
  if (!longest)
    return 1;

  struct event e = {best};
  long head = bpf_probe_read_kernel_str(e.path, sizeof(mounts[0].outside),
                                        mounts[best].outside);
  if (head <= 0)
    return 2;
  head--;
  long tail = bpf_probe_read_kernel_str(e.path + head, sizeof(e.path) - head,
                                        path + longest);
  if (tail <= 0)
    return 2;
  bpf_ringbuf_output(&events, &e, sizeof(e.mount) + head + tail, 0);
  return best << 16 | head << 8 | tail;
}

char LICENSE[] SEC("license") = "GPL";
