// Classifies a file by the extension of its base name.
// packet: 02000000000102000000000288b500000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 3937804

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct kind {
  char extension[8];
  __u32 score;
};

static const struct kind kinds[] = {{"sh", 40},   {"py", 30},  {"so", 70},
                                    {"conf", 20}, {"key", 90}, {"service", 60}};

char filename[160] = "/etc/systemd/system.d/backup.timer.service";

SEC("xdp")
int file_extension(struct xdp_md *ctx) {
  char path[160];
  long size = bpf_probe_read_kernel_str(path, sizeof(path), filename);
  if (size <= 1)
    return 0;

  const char *base = __builtin_strrchr(path, '/');
  base = base ? base + 1 : path;
  const char *dot = __builtin_strrchr(base, '.');
  if (!dot || dot == base)
    return 1;

  for (int i = 0; i < sizeof(kinds) / sizeof(kinds[0]); i++)
    if (!__builtin_strcmp(dot + 1, kinds[i].extension))
      return kinds[i].score << 16 | (base - path) << 8 | (dot - base);
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
