// Turns a list of mount options into flags and tells which required ones it lacks.
// packet: 02000000000102000000000288b5000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 268174598

#include <stddef.h>

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

enum { RDONLY = 1, NOSUID = 2, NODEV = 4, NOEXEC = 8, BIND = 16 };

static const struct option {
  char name[8];
  __u8 set, clear;
} options[] = {
    {"ro", RDONLY, 0},     {"rw", 0, RDONLY},   {"nosuid", NOSUID, 0},
    {"suid", 0, NOSUID},   {"nodev", NODEV, 0}, {"dev", 0, NODEV},
    {"noexec", NOEXEC, 0}, {"exec", 0, NOEXEC}, {"bind", BIND, 0},
};

char requested[128] = "rw,nosuid,noexec,size=64m,mode=1777,nodev,exec";
__u32 required = NOSUID | NODEV | NOEXEC;

static const struct option *find_option(const char *s, size_t len) {
  if (len >= sizeof(options[0].name))
    return NULL;
  for (unsigned i = 0; i < sizeof(options) / sizeof(options[0]); i++)
    if (!__builtin_strncmp(options[i].name, s, len) && !options[i].name[len])
      return &options[i];
  return NULL;
}

SEC("xdp")
int mount_options(struct xdp_md *ctx) {
  char text[sizeof(requested)];
  if (bpf_probe_read_kernel_str(text, sizeof(text), requested) < 0)
    return 0;

  __u32 flags = 0, mode = 0, unknown = 0;
  for (const char *p = text; *p;) {
    size_t len = 0;
    while (p[len] && p[len] != ',')
      len++;
    const struct option *o = find_option(p, len);
    if (o) {
      flags = (flags | o->set) & ~o->clear;
    } else if (len > 5 && !__builtin_memcmp(p, "mode=", 5)) {
      mode = 0;
      for (size_t i = 5; i < len && p[i] >= '0' && p[i] <= '7'; i++)
        mode = mode * 8 + (p[i] - '0');
    } else {
      unknown++;
    }
    p += len;
    if (*p)
      p++;
  }
  return (mode << 18 ^ unknown << 10 ^ (required & ~flags) << 5 ^ flags) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
