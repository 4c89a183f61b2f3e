// Resolves a library name against a search path and warns about writable folders.
// packet: 02000000000102000000000288b56c69627a2e736f2e310000000000000000000000000000002f6f70742f6170702f6c69623a3a2f746d702f783a2f7573722f6c696200000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 66052

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct request {
  char name[24];
  char search[96];
};
char installed[4][48] = {"/usr/lib/libc.so.6", "/usr/lib/libz.so.1",
                         "/opt/app/lib/libapp.so"};

static const char *const writable[] = {"/tmp/", "/dev/shm/", "/home/", "./"};

static bool starts_with(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return false;
  return true;
}

static bool exists(const char *path) {
  for (int i = 0; i < 4; i++)
    if (!__builtin_strncmp(installed[i], path, sizeof(installed[i])))
      return true;
  return false;
}

SEC("tc")
int library_search(struct __sk_buff *skb) {
  struct request r;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &r, sizeof(r)))
    return 0;
  r.name[sizeof(r.name) - 1] = 0;
  r.search[sizeof(r.search) - 1] = 0;
  __u32 name_len = __builtin_strlen(r.name), risky = 0, tried = 0;
  const char *s = r.search;
  for (;;) {
    char path[48];
    __u32 n = 0;
    for (; *s && *s != ':'; s++) {
      if (n == sizeof(path))
        return 1;
      path[n++] = *s;
    }
    if (!n)
      path[n++] = '.';
    if (n + name_len + 2 > sizeof(path))
      return 1;
    path[n++] = '/';
    __builtin_memcpy(path + n, r.name, name_len + 1);
    tried++;
    if (exists(path))
      return 1 << 16 | risky << 8 | tried;
    for (int i = 0; i < 4; i++)
      risky += starts_with(path, writable[i]);
    if (!*s++)
      return 2;
  }
}

char LICENSE[] SEC("license") = "GPL";
