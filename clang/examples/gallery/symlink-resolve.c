// Follows symbolic links in a path to see whether it ends up in a guarded folder.
// packet: 02000000000102000000000288b52f7661722f72756e2f6170702f6b65792e70656d0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 66068

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define PATH 64
#define LINKS 4
#define MAX_FOLLOWS 8

struct link {
  char path[24], target[24];
};
struct link links[LINKS] = {
    {"/var/run", "/run"}, {"/run/app", "/etc/secrets"}, {"/lib", "/usr/lib"}};

static int length(const char *s, int max) {
  int n = 0;
  while (n < max && s[n])
    n++;
  return n;
}

// Returns 1 after replacing a link, 0 if there is none, and -1 without room.
static int follow(char *path) {
  int len = __builtin_strlen(path);
  for (struct link *l = links; l < links + LINKS; l++) {
    int from = length(l->path, sizeof(l->path));
    if (!from || from > len || __builtin_memcmp(path, l->path, from) ||
        (path[from] && path[from] != '/'))
      continue;
    int to = length(l->target, sizeof(l->target));
    if (len - from + to >= PATH)
      return -1;
    __builtin_memmove(path + to, path + from, len - from + 1);
    __builtin_memcpy(path, l->target, to);
    return 1;
  }
  return 0;
}

SEC("xdp")
int symlink_resolve(struct xdp_md *ctx) {
  char path[PATH];
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, path, sizeof(path)))
    return 0;
  path[PATH - 1] = 0;
  int follows = 0, step;
  while ((step = follow(path)) > 0)
    if (++follows > MAX_FOLLOWS)
      return 1;
  if (step < 0)
    return 2;
  bool guarded = !__builtin_strncmp(path, "/etc/secrets/", 13);
  return guarded << 16 | follows << 8 | __builtin_strlen(path);
}

char LICENSE[] SEC("license") = "GPL";
